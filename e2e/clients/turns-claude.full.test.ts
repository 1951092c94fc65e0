import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { confirm } from './testing/keyboard';
import { killBridge } from './testing/kill-bridge';
import { claude } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';
import { approveInInbox, reply, WatchedTurn, wholeTurn } from './testing/whole-turn';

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

test('a typed ! command runs confined, and the turn after it is followed', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const { expect } = context;
  const stage = await Stage.start(claude, context);
  const watched = new WatchedTurn(stage);
  (await stage.model.next()).answer({ say: 'Blue.' });
  await watched.state('finished');
  await watched.shows(/ for \d.* done /);

  const outside = join(stage.deck.scratch.home, 'outside');
  watched.press('!');
  await watched.shows(/^!/m);
  watched.press(`touch ${outside}`);
  await watched.shows(/touch .*outside/);
  await confirm(watched.press, () => stage.model.waiting.length > 0);
  const turn = await stage.model.next();
  expect(turn.news).toContain('Read-only file system');
  expect(existsSync(outside)).toBe(false);
  await watched.state('working');

  turn.answer({ tool: 'Bash', input: { command: 'true' } });
  await stage.model.next();
  await watched.state('working');
  watched.press('\u001b');
  await watched.state('idle');
  expect(await watched.inbox()).toEqual([]);
});

test('its state is unknown once its bridge is killed', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const stage = await Stage.start(claude, context);
  const watched = new WatchedTurn(stage);
  await stage.model.next();
  await watched.state('working');
  killBridge(stage);
  await watched.state('unknown');
  context.expect((await watched.entry('alert')).text).toContain('lost its bridge');
});

test('a prompt leaves the inbox as the terminal allows it, while its tool still runs', {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const stage = await Stage.start(claude, context);
  const watched = new WatchedTurn(stage);
  (await stage.model.next()).answer({ tool: claude.toolName('linger', 'theirs'), input: {} });
  await watched.entry('permission');
  await watched.shows(/Do you want to proceed/);
  await confirm(watched.press, () => !/Do you want to proceed/.test(stage.shown()));
  await watched.state('working');
  context.expect([await watched.inbox(), stage.model.waiting]).toEqual([[], []]);
});

test("it is idle after an interrupt before the model's first word", {
  timeout: CLIENT_TEST_TIMEOUT_MS,
}, async (context) => {
  const stage = await Stage.start(claude, context);
  const watched = new WatchedTurn(stage);
  await stage.model.next();
  await watched.state('working');
  watched.press('\u001b');
  await context.expect.poll(() => watched.session()).toMatchObject({ agent_state: 'idle' });
});
