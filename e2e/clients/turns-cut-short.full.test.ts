import { join } from 'node:path';
import { test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { put } from './testing/guarded-stage';
import { submit } from './testing/keyboard';
import { claude, codex, gemini, opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';
import { WatchedTurn } from './testing/whole-turn';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };
const ESCAPE = '\u001b';

test.concurrent.for([claude, codex, opencode, gemini])(
  '$command is idle after a turn that fails, and after one that is interrupted',
  options,
  async (client, context) => {
    const { expect } = context;
    const stage = await Stage.start(client, context);
    // Claude Code would otherwise offer its auto mode, in a dialog that takes the keyboard.
    put(join(stage.deck.scratch.home, '.claude.json'), { hasSeenAutoDefaultNudge: true });
    const watched = new WatchedTurn(stage);
    await watched.state('working');
    // Some clients try again, with fewer features.
    await waitFor(async () => {
      stage.model.waiting.shift()?.fail('The model is unwell');
      return (await watched.session()).agent_state !== 'working';
    }, CLIENT_TEST_TIMEOUT_MS);
    await watched.state('idle');
    expect((await watched.details()).at(-1)).toMatchObject({ ending: 'failed' });
    expect(await watched.inbox()).toMatchObject([
      { kind: 'alert', text: expect.stringContaining('The model is unwell') },
    ]);

    await submit(stage, watched.press, 'Try again.');
    await stage.call(await stage.model.next(), 'Bash', { command: 'true' });
    await watched.state('working');
    expect(await watched.inbox()).toEqual([]);
    watched.press(ESCAPE);
    if (client === opencode) {
      await waitFor(() => stage.shown().includes('again to interrupt'));
      watched.press(ESCAPE);
    }
    await watched.state('idle');
    expect((await watched.details()).at(-1)).toMatchObject({ ending: 'interrupted' });
    expect(await watched.inbox()).toEqual([]);
  },
);

test('Gemini CLI is idle once its prompt is declined', options, async (context) => {
  const stage = await Stage.start(gemini, context);
  const watched = new WatchedTurn(stage);
  (await stage.model.next()).answer(watched.tools.create('colour.txt', 'blue'));
  await watched.entry('waiting');
  await watched.shows(/Allow once/);
  watched.press(ESCAPE);
  await watched.state('idle');
  context.expect(await watched.inbox()).toEqual([]);
});
