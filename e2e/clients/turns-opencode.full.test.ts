import { test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { opencode } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { approveInInbox, reply, wholeTurn } from './testing/whole-turn';

test('opencode is followed through its turns', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const { expect } = context;
  const watched = await wholeTurn(opencode, context, {
    prepare({ env }) {
      env.OPENCODE_CONFIG_CONTENT = '{"permission":{"edit":"ask"}}';
    },
    allowEdit: approveInInbox,
  });
  const { deck, model } = watched.stage;
  await waitFor(async () => (await watched.entry('finished')).reply_note === undefined);
  let turn = await reply(watched, 'Now ask me.');
  expect(turn.news).toMatch(/"role":"user".*Now ask me\./);

  turn.answer(watched.tools.question);
  await deck.cli(['answer', (await watched.entry('question')).id, 'Teal, please']);
  turn = await model.next();
  expect(turn.news).toContain('Teal, please');

  // The terminal answers first.
  turn.answer(watched.tools.question);
  await watched.entry('question');
  await watched.shows(/Paint it Red/);
  watched.press('\r');
  await model.next();
  await watched.state('working');
  expect(await watched.inbox()).toEqual([]);
});
