import { test } from 'vitest';
import { submit } from './testing/keyboard';
import { gemini } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { type WatchedTurn, wholeTurn } from './testing/whole-turn';

async function allowInTerminal(watched: WatchedTurn): Promise<void> {
  await watched.entry('waiting');
  await watched.state('asking');
  await watched.shows(/Allow once/);
  watched.press('\r');
}

test('Gemini CLI is followed through its turns', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const { expect } = context;
  const watched = await wholeTurn(gemini, context, {
    allowEdit: allowInTerminal,
    confirmAgain: allowInTerminal,
  });
  const { stage } = watched;
  await submit(stage, watched.press, 'Now ask me.');
  expect(await watched.inbox()).toEqual([]);
  (await stage.model.next()).answer(watched.tools.question);
  await watched.shows(/Paint it Red/);
  expect(await watched.inbox()).toMatchObject([{ kind: 'waiting', text: 'Which colour?' }]);
  watched.press('\r');
  await stage.model.next();
  await watched.state('working');
  expect(await watched.inbox()).toEqual([]);
});
