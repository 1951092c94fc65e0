import { test } from 'vitest';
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
      expect(turn.tools.filter((tool) => client.ownShell.test(tool))).toEqual([]);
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
