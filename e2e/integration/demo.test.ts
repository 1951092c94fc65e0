import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';

it('watchdeck demo goes on after a denial, and leaves only its history on Ctrl-C', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const demo = deck.spawn(['demo']);
  const printed = text(demo.stdout);
  const question = await waitFor(async () => (await deck.call('inbox.list', {}))[0]);
  await deck.cli(['answer', question.id, 'The customer']);
  const card = await deck.nextCard();
  await deck.call('approvals.deny', { id: card.id });

  const endings = async () =>
    (await deck.call('history.list', { session_id: card.session_id })).executions
      .map(({ outcome, ending }) => (ending === 'exited' ? outcome : ending))
      .reverse();
  await expect.poll(endings).toEqual(['no_match', 'failure', 'success', 'denied']);
  await expect
    .poll(async () => (await deck.cli(['inbox'])).stdout)
    .toContain('stays in the workspace');

  demo.kill('SIGINT');
  expect(await once(demo, 'exit')).toEqual([0, null]);
  expect(await printed).toMatch(/scripted agents.*The demo has ended/s);
  expect(await deck.call('executions.live', {})).toEqual([]);
  expect(existsSync(card.cwd)).toBe(false);
});
