import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { submit } from './testing/keyboard';
import type { Turn } from './testing/model-server';
import { claude, codex } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';

/** Past the minute after which clients give up on most things. Its passing is what is tested. */
const IDLE_MS = 65_000;
/** Longer than Codex takes to look at its queue. */
const SECOND_WAKE_UP_MS = 20_000;

const ESCAPE = '\u001b';
const WAKE_UP = /Watchdeck has notices for you: [^.]*\./g;

describe.concurrent.for([claude, codex])('the terminal UI of $command', (client) => {
  const options = { timeout: CLIENT_TEST_TIMEOUT_MS };

  async function startInBackground(stage: Stage, turn: Turn, command: string) {
    const next = await stage.call(turn, 'Bash', { command, yield_time_ms: 250 });
    const { executions } = await stage.deck.call('system.snapshot', {});
    return { next, execution: executions.find((execution) => execution.command === command) };
  }

  test(
    'sleeps through a stop, and is woken once by each later notice',
    options,
    async (context) => {
      const { expect } = context;
      const stage = await Stage.start(client, context);
      const { deck, model } = stage;
      stage.runOnTerminal(stage.launchLine(['Begin.']));
      const gated = 'until [ -e gate ]; do sleep 0.2; done; echo "result=$((6 * 7))"';
      const doomed = await startInBackground(stage, await model.next(), 'sleep 600');
      const awaited = await startInBackground(stage, doomed.next, gated);
      const { execution_id, session_id } = awaited.execution;
      awaited.next.answer({ say: 'I will wait.' });
      await waitFor(() => stage.shown().includes('I will wait.'));

      await deck.cli(['stop', doomed.execution.execution_id]);
      await sleep(IDLE_MS);
      expect(model.waiting).toEqual([]);
      expect(await deck.call('sessions.list', {})).toMatchObject([{ client: { wake: 'push' } }]);

      writeFileSync(join(deck.workspace, 'gate'), '');
      let turn = await model.next();
      expect(turn.news.match(WAKE_UP)).toEqual([
        `Watchdeck has notices for you: 2 (completion ${execution_id}).`,
      ]);
      expect(turn.news).not.toContain('result=');
      turn = await stage.call(turn, 'Wait', { timeout_ms: 0 });
      expect(turn.news).toContain('result=42');
      turn.answer({ say: 'Seen.' });

      await deck.stopSupervisor();
      await deck.serve();
      await deck.cli(['send', session_id, 'Words of the operator']);
      turn = await model.next();
      expect(turn.news.match(WAKE_UP)).toEqual(['Watchdeck has notices for you: 3 (message).']);
      expect(turn.news).not.toContain('Words of the operator');
      turn.answer({ say: 'I will not read that.' });
      await sleep(SECOND_WAKE_UP_MS);
      expect(model.waiting).toEqual([]);
    },
  );
});

test.concurrent.for([claude, codex])(
  '$command loses no wake-up after its user has interrupted a woken turn',
  {
    timeout: CLIENT_TEST_TIMEOUT_MS,
  },
  async (client, context) => {
    const stage = await Stage.start(client, context);
    const { deck, model } = stage;
    const press = stage.runOnTerminal(stage.launchLine(['Begin.']));
    (await stage.call(await model.next(), 'ListExecutions', {})).answer({ say: 'I will wait.' });
    const [{ id }] = await deck.call('sessions.list', {});
    const send = () => deck.call('sessions.send', { session_id: id, text: 'Look' });
    await waitFor(() => stage.shown().includes('I will wait.'));
    await send();
    await stage.call(await model.next(), 'Wait', { timeout_ms: 0 });
    press(ESCAPE);
    await waitFor(() => /interrupted/i.test(stage.shown()));
    await send();
    if (client === codex) {
      // An interrupt makes Codex hold its whole queue until its user speaks again.
      await waitFor(() => codexHasQueued(stage, 'notices for you: 2'));
      await submit(stage, press, 'Go on.');
      (await model.next()).answer({ say: 'I went on.' });
    }
    context.expect((await model.next()).news).toContain('notices for you: 2 (message)');
  },
);

/** Its terminal UI does not show what waits for the end of a turn. */
function codexHasQueued({ deck }: Stage, text: string): boolean {
  const folder = join(deck.scratch.home, '.codex');
  const databases = readdirSync(folder).filter((name) => /\.sqlite(-wal)?$/.test(name));
  return databases.some((name) => readFileSync(join(folder, name)).includes(text));
}

test('Codex is woken before its first call, and spends no turn on notices that it has read', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const { expect } = context;
  const stage = await Stage.start(codex, context);
  const { deck, model } = stage;
  stage.runOnTerminal(stage.launchLine(['Begin.']));
  const thinking = await model.next();
  const [{ id }] = await deck.call('sessions.list', {});
  const send = () => deck.call('sessions.send', { session_id: id, text: 'Look' });
  await send();
  await waitFor(() => codexHasQueued(stage, 'notices for you: 1'));
  (await stage.call(thinking, 'Wait', { timeout_ms: 0 })).answer({ say: 'Seen.' });
  await waitFor(() => stage.shown().includes('Watchdeck dropped a wake-up'));
  expect(model.waiting).toEqual([]);

  await send();
  expect((await model.next()).news.match(WAKE_UP)).toEqual([
    'Watchdeck has notices for you: 2 (message).',
  ]);
});
