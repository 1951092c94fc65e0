import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { submit } from './testing/keyboard';
import { codex } from './testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from './testing/round-trip';
import { Stage } from './testing/stage';
import { reply, WatchedTurn, wholeTurn } from './testing/whole-turn';

const options = { timeout: CLIENT_TEST_TIMEOUT_MS };
const SHIFT_TAB = '\u001b[Z';

test('Codex is followed through its turns', options, async (context) => {
  const { expect } = context;
  const watched = await wholeTurn(codex, context);
  const { deck, model } = watched.stage;
  const turn = await reply(watched, 'Now the outside.');
  expect(turn.news).toMatch(/"role":"user".*Now the outside\./);

  // Codex would ask about this by itself, and does not once the card is approved.
  const outside = join(deck.workspace, '.codex', 'notes.txt');
  turn.answer(watched.tools.create(outside, 'teal'));
  await deck.cli(['approve', (await watched.entry('file_edit')).id]);
  await model.next();
  expect(readFileSync(outside, 'utf8')).toBe('teal\n');

  watched.press('\u001b');
  await watched.state('idle');
  expect((await watched.details()).at(-1)).toMatchObject({ ending: 'interrupted' });
});

test("Codex's own prompt shows as a wait, until its terminal answers", options, async (context) => {
  const { expect } = context;
  const stage = await Stage.start(codex, context);
  const watched = new WatchedTurn(stage, [
    '--sandbox',
    'read-only',
    '--ask-for-approval',
    'on-request',
  ]);
  (await stage.model.next()).answer(watched.tools.create('colour.txt', 'blue'));
  const card = await watched.entry('waiting');
  expect(card.diff).toContain('+blue');
  await watched.state('asking');
  await watched.shows(/Yes, proceed/);
  watched.press('y');
  await stage.model.next();
  expect(await watched.inbox()).toEqual([]);
  await watched.state('working');
});

test("Codex's questions and its plan's dialog show as waits", options, async (context) => {
  const { expect } = context;
  const stage = await Stage.start(codex, context);
  const { model } = stage;
  const watched = new WatchedTurn(stage);
  const answerInTerminal = async (shown: RegExp) => {
    await watched.state('asking');
    await watched.shows(shown);
    watched.press('\r');
    const next = await model.next();
    expect(await watched.inbox()).toEqual([]);
    return next;
  };
  (await model.next()).answer({ tool: codex.toolName('greet', 'theirs'), input: {} });
  let turn = await answerInTerminal(/enter to submit/);

  const questions = [{ title: 'Matt or gloss?', options: ['Matt', 'Gloss'] }];
  turn.answer({ tool: 'functions.request_user_input_async', input: { questions } });
  turn = await model.next();
  expect(await watched.inbox()).toMatchObject([{ kind: 'waiting', text: 'Matt or gloss?' }]);
  turn.answer({ say: 'Matt, then.' });
  await watched.state('finished');

  await watched.shows(/Worked for/);
  watched.press(SHIFT_TAB);
  await watched.shows(/Plan mode/);
  await submit(stage, watched.press, 'Plan it.');
  (await model.next()).answer(watched.tools.question);
  expect(await watched.entry('waiting')).toMatchObject({ text: 'Which colour?' });
  turn = await answerInTerminal(/enter to submit answer/);
  turn.answer({ say: '<proposed_plan>\nPaint it red.\n</proposed_plan>' });
  expect(await watched.entry('waiting')).toMatchObject({ text: 'Implement this plan?' });
  expect(await watched.session()).toMatchObject({ last_message: 'Paint it red.' });
  await answerInTerminal(/Implement this plan\?/);
  await watched.state('working');
});
