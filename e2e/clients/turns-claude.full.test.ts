import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { claude } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { approveInInbox, reply, wholeTurn } from './testing/whole-turn';

test('Claude Code is followed through its turns', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const { expect } = context;
  const watched = await wholeTurn(claude, context, {
    allowEdit: approveInInbox,
  });
  const { deck, model } = watched.stage;

  expect((await watched.entry('finished')).reply_note).toContain('as a notice from Watchdeck');
  let turn = await reply(watched, 'Now ask me.');
  await watched.state('working');
  turn = await watched.stage.call(turn, 'Wait', { timeout_ms: 0 });
  expect(turn.news).toContain('The operator replies: Now ask me.');
  expect((await watched.details()).at(-2)).toMatchObject({ kind: 'prompt', by: 'client' });

  // The terminal answers first.
  turn.answer(watched.tools.question);
  await watched.entry('question');
  await watched.shows(/1\. Red/);
  watched.press('1');
  turn = await model.next();
  expect(turn.news).toContain('Red');
  expect(await watched.inbox()).toEqual([]);

  // The prompt comes back after a restart.
  turn.answer(watched.tools.question);
  await watched.entry('question');
  await deck.stopSupervisor();
  await deck.serve();
  await deck.cli(['answer', (await watched.entry('question')).id, 'Teal, please']);
  turn = await model.next();
  expect(turn.news).toContain('Teal, please');

  turn.answer({ tool: 'Read', input: { file_path: join(deck.scratch.home, '.claude.json') } });
  await deck.cli(['deny', (await watched.entry('file_read')).id]);
  turn = await model.next();
  expect(turn.news).toContain('The operator denied it');

  const dropped = join(deck.workspace, 'dropped.txt');
  turn.answer(watched.tools.create(dropped, 'grey'));
  await watched.entry('permission');
  await watched.shows(/Do you want to create dropped/);
  watched.press('\u001b');
  await watched.state('idle');
  expect(await watched.inbox()).toEqual([]);
  expect(existsSync(dropped)).toBe(false);
  expect((await watched.details()).at(-1)).toMatchObject({ ending: 'interrupted' });
});
