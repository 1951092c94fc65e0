import { expect, test, vi } from 'vitest';
import { Rig } from '../../../tools/testing/rig';

const QUESTION = {
  kind: 'question' as const,
  text: 'Which way?',
  questions: [{ text: 'Which way?', options: [{ label: 'Up' }] }],
};

test('the inbox lists cards and items together, and approvals only the cards', async () => {
  const rig = await Rig.start({ config: 'mode: ask' });
  rig.supervisor.approvals.items.post(QUESTION);
  rig.bash('touch made').catch(() => {});
  const { id } = await rig.nextCard();
  expect(await rig.operator('inbox.list', {})).toMatchObject([
    { kind: 'question', text: 'Which way?' },
    { id, kind: 'command', text: 'touch made' },
  ]);
  expect(await rig.operator('approvals.list', {})).toMatchObject([{ id }]);
  await expect(rig.operator('inbox.dismiss', { id })).rejects.toThrow('is a card');
});

test('an item takes only its own responses, once, and stays where one fails', async () => {
  const rig = await Rig.start();
  const responder = vi.fn().mockRejectedValueOnce(new Error('The client is busy.'));
  const id = rig.supervisor.approvals.items.post(QUESTION, responder);
  const answer = (...answers: string[]) => rig.operator('inbox.answer', { id, answers });
  await expect(rig.operator('approvals.approve', { id })).rejects.toThrow('It takes answer');
  await expect(answer('To', 'even')).rejects.toThrow('takes 1 answer');
  await expect(answer('Up')).rejects.toThrow('busy');
  await answer('Down');
  expect(responder.mock.lastCall?.[0]).toEqual({ verb: 'answer', answers: ['Down'] });
  await expect(answer('Up')).rejects.toThrow('no open item');
});

test('only a lasting item outlives a restart', async () => {
  const rig = await Rig.start();
  rig.supervisor.approvals.items.post(QUESTION);
  const id = rig.supervisor.approvals.items.postLasting({ kind: 'alert', text: 'Look.' });
  await rig.restart();
  expect(await rig.operator('inbox.list', {})).toMatchObject([{ id, text: 'Look.' }]);
  await rig.operator('inbox.dismiss', { id });
  await rig.restart();
  expect(await rig.operator('inbox.list', {})).toEqual([]);
});
