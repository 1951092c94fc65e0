const ASYNC_JOBS = `# Async jobs

Start work that may take minutes, another coding agent included, with \`async: true\`, and keep the \`job_id\`:

    {"action": "run", "input": {"command": "make release", "async": true}}

A job is confined like any command, so ask for its network and paths in that call. Its input is closed: give a program its non-interactive flags. It has no timeout, and it goes on when you leave and when Watchdeck quits, crashes or is upgraded. Its output stops it at the limit of 64 MiB.

Its completion comes once, as a notice, and wakes you. Then poll once for the streams. Do not poll to stay busy.

| \`poll\` says | Meaning |
| --- | --- |
| \`running\` | Not over. \`state\` tells a card or the queue from a live process. There is no exit code yet |
| \`done\`, with \`exit_status_known\` | Judge it by \`exit_code\`, \`ok\` and \`warning\`. After a signal the code is null and \`signal\` names it |
| \`done\`, without | It was stopped, or how it ended is unknown. Assume neither success nor failure, and look at its effects before you start it again |

A job gets one reminder, after 1800 seconds unless \`reminder\` says otherwise. It means only that the job may still be running, and a completion suppresses it.

\`cancel\` answers \`cancelled\` once every process is gone. It deletes no file and no output.

A run without \`async\` also hands back a \`job_id\` where it outlasts the call or its card is still open. Poll it the same way. It keeps its timeout and is not durable. Host grants work only while Watchdeck is up.
`;

const SCHEDULED_WORK = `# Scheduled work

Use a schedule only where time is the trigger. Where an event is, watch for it with Monitor, and for one result use a job.

Recurring work is the operator's to set up. Propose it, and do not hide a loop in a job.

- **A task** has a workspace, a tier, an interval or cron schedule, and one action: run a command, start an agent with a prompt, or drop a message into a session. The operator adds it with \`watchdeck task add\` or on the Tasks screen. Each run of a command or an agent is a session of its own, pinned to that tier and closed when the run is over. A task never overlaps itself or fires twice for one slot.
- **A host scheduler** (cron, systemd, launchd) wakes you with \`watchdeck send SESSION TEXT --key KEY\`. A key is delivered once, so make it from the slot, such as \`report-$(date +%F)\`. While Watchdeck is down the message waits.

A scheduler's script gets a bare environment. Give it absolute paths, let it log each run, and make it safe to run twice. launchd ends whatever a script leaves running, so let the script only send the message.
`;

const REMINDERS = `# Reminders

\`Remind\` wakes you once:

    {"message": "See whether the deploy of 1.4 passed its checks", "in_seconds": 900}

Give \`at\` instead for a moment, with its offset: \`2030-01-31T09:00:00+01:00\`. The result has an id, which \`{"cancel": "ID"}\` takes back. You can have 100 pending, each up to a year ahead.

You may have lost your context by then, so write what to check, where, and what to do about it.

A reminder survives a restart, and one that falls due while Watchdeck is down comes when it is back. It ends with its session. If your client cannot be woken, call \`Wait\`.

A job needs none: it has its own, and its completion wakes you.
`;

const DEBUGGING_CLEANUP = `# Debugging and cleanup

Read the evidence before you change or restart anything.

| Symptom | Look at |
| --- | --- |
| A job is silent | \`poll\` for \`state\` and \`output_bytes\`, then ReadOutput. A program that buffers prints late |
| A job ended at once | \`stderr\`, \`warning\` and \`hints\`. Usually a missing grant, a wrong interpreter or a prompt with no input |
| A task did not fire | The operator's \`watchdeck task list\` and Tasks screen say why |
| A host scheduler is silent | Its own log, then its PATH, and whether the session is still open |
| A message comes twice | Two entries for one job, or a \`send\` without \`--key\` |

To retire scheduled work, the operator removes its entry (\`watchdeck task remove\`, or the host scheduler's), checks that no run is left in \`watchdeck ps\`, and sees the next slot pass quietly.

Cancelling is not cleaning up. Files and output stay, and may be somebody's only copy. List what you would delete and get a person's yes first. Retained output is the operator's to remove, with \`watchdeck cleanup\`.
`;

const SETTINGS = `# Settings

\`settings\` only reads. Where a row is \`configurable\`, ask the operator to change it, and then read it again.

## shell_kind

The language of commands: \`posix\`, \`powershell\`, \`cmd\`, \`gitbash\` or \`wsl\`. The first valid one counts: \`shell_kind\` in config.yml, \`WATCHDECK_SHELL\`, the machine's own shell.

## sync_timeout_default_seconds

Fixed at 30. A run's own \`timeout\` replaces it for that run.

## sync_timeout_max_seconds

120, or \`WATCHDECK_TOOL_TIMEOUT_MAX_SECONDS\` where Watchdeck starts, and never below 30. Longer work needs \`async\`.

## result_max_chars

No stream gives more than 50,000 characters, but a whole result holds 40 KB, so about 37,000 bytes of JSON are left for the two together. A longer stream keeps its start and its end, \`omitted_bytes\` counts the rest, and ReadOutput has all of it.

## async_default

Fixed at false. Pass \`async: true\` for a job.

## async_reminder_default_seconds

Fixed at 1800. A job's own \`reminder\` replaces it.

## command_policy

The operator's mode, rules and policy file. They are never shown, and a refusal names its reason.
`;

export const MANUAL_TOPICS = {
  'async-jobs': { when: 'Work of minutes or more; `job_id`, `poll`, `cancel`', text: ASYNC_JOBS },
  'scheduled-work': { when: 'Something every hour, day or week', text: SCHEDULED_WORK },
  reminders: { when: 'One wake-up later', text: REMINDERS },
  'debugging-cleanup': {
    when: 'A job or schedule that is silent, doubled or no longer wanted',
    text: DEBUGGING_CLEANUP,
  },
  settings: { when: 'What a row of `settings` means, and who changes it', text: SETTINGS },
};
