import { resolve } from 'node:path';
import { tierSchema } from '@shared/boundary';
import { CLIENT_NAMES } from '@shared/clients';
import {
  describeAction,
  describeRunStatus,
  explainRun,
  momentOfRun,
  TRIGGER_WORDS,
} from '@shared/display/tasks';
import { WatchdeckError } from '@shared/errors';
import {
  missedPolicySchema,
  TASK_FIELDS,
  type Task,
  type TaskField,
  type TaskFields,
  type TaskRun,
} from '@shared/task';
import { type Command, Option } from 'commander';
import { asOperator } from '../connections';
import { wholeNumber } from '../number-options';
import { type JsonOption, jsonOption, printable, report, table, timeCell } from '../report';

type FieldOptions = Partial<Omit<TaskFields, 'args'>> &
  JsonOption & { tier?: TaskFields['sandbox']; arg?: string[] };

function withFields(command: Command): Command {
  const collect = (word: string, earlier: string[] = []): string[] => [...earlier, word];
  return command
    .argument('<name>')
    .option('--workspace <folder>', 'where it runs; by default, a new task runs here')
    .addOption(
      new Option('--sandbox <tier>', 'what its commands can touch').choices(tierSchema.options),
    )
    .addOption(
      new Option('--tier <tier>').choices(tierSchema.options).conflicts('sandbox').hideHelp(),
    )
    .option('--every <duration>', 'run at this interval, such as 15m')
    .option('--cron <schedule>', "run at these times, such as '0 9 * * mon-fri'")
    .option('--timezone <zone>', "the zone of --cron; by default, the machine's")
    .addOption(
      new Option('--missed <policy>', 'for slots that were missed').choices(
        missedPolicySchema.options,
      ),
    )
    .option('--enabled', 'follow the schedule')
    .option('--no-enabled', 'run it only by hand')
    .option('--timeout <duration>', 'end a run after this long')
    .option('--command <text>', 'action: run this command')
    .option(
      '--network [hosts...]',
      "ask for the network, or for these hosts, on the command's card",
    )
    .addOption(new Option('--agent <client>', 'action: start this agent').choices(CLIENT_NAMES))
    .option('--prompt <text>', 'what the agent is asked')
    .option('--arg <word>', "one more argument for the agent's client", collect)
    .option('--confine', "put the agent's client in a sandbox too")
    .option('--no-confine', 'leave it unconfined, whatever confine_clients says')
    .option('--message <text>', 'action: drop this message')
    .option('--session <id>', 'the session that gets the message')
    .addOption(jsonOption());
}

function fieldsOf({
  json: _json,
  tier,
  arg,
  workspace,
  ...fields
}: FieldOptions): Partial<TaskFields> {
  const isPortable = workspace === undefined || /^~($|\/)/.test(workspace);
  return {
    ...fields,
    workspace: isPortable ? workspace : resolve(workspace),
    sandbox: fields.sandbox ?? tier,
    args: arg,
  };
}

function taskTable(tasks: Task[]): string {
  const listing = table(
    tasks,
    {
      NAME: (task) => task.name,
      TIER: (task) => (task.message === undefined ? task.tier : '-'),
      SCHEDULE: (task) => task.schedule ?? 'by hand',
      'NEXT RUN': ({ held, next_run_at }) => held ?? (next_run_at ? timeCell(next_run_at) : '-'),
      'LAST RUN': ({ last_run: run }) =>
        run ? `${timeCell(run.at)} ${describeRunStatus(run)}` : 'never',
      ACTION: describeAction,
    },
    'There are no tasks. "watchdeck task add --help" shows how to add one.',
  );
  const notes = tasks.flatMap(({ name, last_skip, last_run }) => {
    const run = last_skip ?? (last_run?.status === 'succeeded' ? undefined : last_run);
    const explanation = run && explainRun(run);
    return explanation ? printable(`${name}: ${describeRunStatus(run)}. ${explanation}`) : [];
  });
  return [listing, notes.join('\n')].join('\n\n').trimEnd();
}

function runTable(runs: TaskRun[]): string {
  return table(
    runs,
    {
      WHEN: (run) => timeCell(momentOfRun(run)),
      RESULT: describeRunStatus,
      'STARTED BY': (run) => TRIGGER_WORDS[run.trigger],
      EXECUTION: (run) => run.execution?.execution_id ?? '-',
      NOTE: explainRun,
    },
    'It has not run yet.',
  );
}

function nextStep({ execution }: TaskRun): string {
  if (execution?.state === 'awaiting_approval') return '"watchdeck approvals" shows its card.';
  return execution ? `"watchdeck output ${execution.execution_id}" shows its output.` : '';
}

function describeRun(run: TaskRun): string {
  const sentences = [`${run.task}: ${describeRunStatus(run)}.`, explainRun(run), nextStep(run)];
  return printable(sentences.filter(Boolean).join(' '));
}

async function list(options: JsonOption): Promise<void> {
  const { tasks, problem } = await asOperator((link) => link.call('tasks.list', {}));
  report(options, tasks, taskTable);
  if (problem !== undefined) throw new WatchdeckError('invalid_file', problem);
}

async function add(name: string, options: FieldOptions): Promise<void> {
  const here = options.message === undefined ? '.' : undefined;
  const fields = { ...fieldsOf({ workspace: here, ...options }), name };
  const task = await asOperator((link) => link.call('tasks.add', fields));
  report(options, task, () => taskTable([task]));
}

async function update(
  name: string,
  options: FieldOptions & { unset?: TaskField[] },
): Promise<void> {
  const { unset = [], ...given } = options;
  const changes = {
    ...fieldsOf(given),
    ...Object.fromEntries(unset.map((field) => [field, null])),
  };
  const task = await asOperator((link) => link.call('tasks.update', { name, changes }));
  report(options, task, () => taskTable([task]));
}

async function remove(name: string, options: JsonOption): Promise<void> {
  await asOperator((link) => link.call('tasks.remove', { name }));
  report(options, { name, removed: true }, () => `Removed ${name}.`);
}

async function run(name: string, options: JsonOption & { wait?: boolean }): Promise<void> {
  const started = await asOperator((link) => link.call('tasks.run', { name, wait: options.wait }));
  report(options, started, describeRun);
  if (started.status === 'running' || started.status === 'succeeded') return;
  process.exitCode = started.execution?.exit_code || 1;
}

async function runs(name: string, options: JsonOption & { limit?: number }): Promise<void> {
  const input = { name, limit: options.limit };
  report(options, await asOperator((link) => link.call('tasks.runs', input)), runTable);
}

export function registerTask(program: Command): void {
  const task = program.command('task').description('list, add, change, remove and run tasks');
  const named = (verb: string, description: string): Command =>
    task.command(verb).description(description).argument('<name>').addOption(jsonOption());
  task.command('list').description('list the tasks').addOption(jsonOption()).action(list);
  withFields(task.command('add').description('add a task to tasks.yml')).action(add);
  withFields(task.command('update').description('change the fields that are given'))
    .option('--name <name>', 'rename it')
    .addOption(new Option('--unset <fields...>', 'remove these fields').choices(TASK_FIELDS))
    .action(update);
  named('remove', 'remove a task, and keep its past runs').action(remove);
  named('run', 'start a run now')
    .option('--wait', 'wait until it is over, and pass on its status')
    .action(run);
  named('runs', 'list its runs and skipped slots, newest first')
    .option('--limit <count>', 'how many', wholeNumber)
    .action(runs);
}
