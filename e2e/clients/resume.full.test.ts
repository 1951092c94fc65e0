import { test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { confirm, runSlashCommand, submit } from './testing/keyboard';
import { claude, codex, gemini, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

const CASES = [
  { client: claude, resume: ['--continue', '--print', 'Go on.'] },
  // An option after the subcommand must not displace the launch's own.
  { client: codex, resume: ['exec', 'resume', '-c', 'model_verbosity="low"', '--last', 'Go on.'] },
  { client: opencode, resume: ['run', '--continue', 'Go on.'] },
  { client: gemini, resume: ['--resume', 'latest', '--prompt', 'Go on.'] },
];

test.concurrent.for(CASES)(
  'a resumed conversation of $client.command returns to its session, with the new environment',
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  async ({ client, resume }, context) => {
    const { expect } = context;
    const stage = await Stage.start(client, context);
    const converse = async (argv: string[], command: string): Promise<string> => {
      const status = stage.run(argv);
      const turn = await stage.call(await stage.model.next(), 'Bash', { command });
      expect(turn.tools.filter((tool) => client.ownShell.test(tool))).toEqual(
        client.routedShell ?? [],
      );
      turn.answer({ say: 'Done.' });
      expect(await status).toBe(0);
      return turn.news;
    };
    await converse(stage.launchLine([], ['--prompt', 'Begin.']), 'echo kept > "$TMPDIR/note"');
    const [{ id }] = await stage.deck.call('sessions.list', {});

    stage.env.TERMINAL = 'second';
    const news = await converse(stage.launchLine(resume), 'echo "$(cat "$TMPDIR/note")-$TERMINAL"');

    expect(news).toContain('kept-second');
    expect(await stage.deck.call('sessions.list', {})).toMatchObject([{ id, owners: ['/root'] }]);
  },
);

const DOWN = '\u001b[B';

const SWITCHES = [
  { client: gemini, begin: '--prompt-interactive=Begin.', further: '/clear', list: '/resume' },
  { client: opencode, begin: '--prompt=Begin.', further: '/new', list: '/sessions' },
];

test.concurrent.for(SWITCHES)(
  'each conversation in one terminal of $client.command has its session, and keeps its work',
  { timeout: CLIENT_TEST_TIMEOUT_MS },
  async ({ client, begin, further, list }, context) => {
    const { expect } = context;
    const stage = await Stage.start(client, context);
    const { deck, model } = stage;
    const press = stage.runOnTerminal(stage.launchLine([begin]));
    const sessionOfNextTurn = async (command: string): Promise<string> => {
      const turn = await stage.call(await model.next(), 'Bash', { command, yield_time_ms: 250 });
      turn.answer({ say: `Started ${command}.` });
      await waitFor(() => stage.shown().includes(`Started ${command}.`));
      const { executions } = await deck.call('system.snapshot', {});
      return executions.find((execution) => execution.command === command).session_id;
    };
    const first = await sessionOfNextTurn('sleep 601');

    await runSlashCommand(
      stage,
      press,
      further,
      () => !stage.shown().includes('Started sleep 601.'),
    );
    await submit(stage, press, 'Another matter.');
    expect(await sessionOfNextTurn('sleep 602')).not.toBe(first);
    await expect
      .poll(() => deck.call('sessions.list', {}))
      .toMatchObject([{ connected: true }, { connected: true }]);

    await runSlashCommand(stage, press, list, () => /Search/.test(stage.shown()));
    press(DOWN);
    await confirm(press, () => stage.shown().includes('Started sleep 601.'));
    await submit(stage, press, 'Back again.');
    expect(await sessionOfNextTurn('sleep 603')).toBe(first);
  },
);
