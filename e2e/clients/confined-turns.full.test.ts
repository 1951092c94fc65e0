import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';
import { claude, codex, gemini, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';
import { taskRun } from './testing/task-run';
import { WatchedTurn } from './testing/whole-turn';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };

const CASES = [
  {
    client: claude,
    args: ['--permission-mode=acceptEdits'],
    resume: ['--continue', '--print', 'Go on.'],
    isWoken: true,
  },
  { client: codex, args: [], resume: ['exec', 'resume', '--last', 'Go on.'], isWoken: true },
  { client: opencode, args: [], resume: ['run', '--continue', 'Go on.'] },
  {
    client: gemini,
    args: ['--approval-mode=auto_edit'],
    resume: ['--resume', 'latest', '--prompt', 'Go on.'],
  },
];

test.concurrent.for(CASES)(
  'a confined $client.command works in its terminal, through a restart, and is resumed',
  options,
  async ({ client, args, resume, isWoken }, context) => {
    const { expect } = context;
    const config = 'confine_clients: true\nprotected_paths: { read_only: [guarded] }';
    const stage = await Stage.start(client, context, await Deck.start(config));
    const { deck, model } = stage;
    mkdirSync(join(deck.workspace, 'guarded'));
    const watched = new WatchedTurn(stage, args);
    let turn = await model.next();
    expect(turn.tools).toContain(client.toolName('greet', 'theirs'));
    turn.answer(watched.tools.create(join(deck.workspace, 'colour.txt'), 'blue'));
    turn = await model.next();
    expect(readFileSync(join(deck.workspace, 'colour.txt'), 'utf8')).toBe('blue\n');

    turn.answer(watched.tools.create(join(deck.workspace, 'guarded/notes.txt'), 'true'));
    turn = await model.next();
    expect(turn.news).toMatch(/This client is confined.*with_additional_permissions/);
    expect(existsSync(join(deck.workspace, 'guarded/notes.txt'))).toBe(false);

    await deck.stopSupervisor();
    await deck.serve();
    turn = await stage.call(turn, 'Bash', { command: 'echo "sum=$((40 + 2))"' });
    expect(turn.news).toContain('sum=42');
    turn.answer({ say: 'It is blue now.' });
    const { id, client: known } = await watched.state('finished');
    expect(known.confined).toBe(true);
    if (isWoken) {
      await deck.cli(['send', id, 'Wake up']);
      (await model.next()).answer({ say: 'Awake.' });
      await watched.shows(/Awake\./);
    }

    await stage.killRunning();
    await waitFor(async () => !(await watched.session()).connected);
    const status = stage.run(stage.launchLine(resume));
    turn = await stage.call(await model.next(), 'Bash', { command: 'true' });
    expect(turn.raw).toContain('It is blue now.');
    turn.answer({ say: 'Done.' });
    expect(await status).toBe(0);
    expect(await deck.call('sessions.list', {})).toMatchObject([{ id }]);
  },
);

test('a task can confine its client', options, (context) =>
  taskRun(claude, context, { confine: true }),
);

test('a confined Codex starts in a folder that it has never seen', options, async (context) => {
  const untrusting = {
    ...codex,
    files: (scratch) => codex.files({ ...scratch, workspace: '/elsewhere' }),
  };
  const stage = await Stage.start(untrusting, context, await Deck.start('confine_clients: true'));
  const watched = new WatchedTurn(stage);
  await watched.shows(/Should Codex trust/);
  watched.press('y\r');
  (await stage.model.next()).answer({ say: 'Here.' });
  context.expect(await watched.state('finished')).toMatchObject({ last_message: 'Here.' });
});
