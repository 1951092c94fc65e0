import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { Channel } from './channel';

test("a peer's last messages are handled before the channel closes", async () => {
  const input = new PassThrough();
  const channel = new Channel(input, new PassThrough(), 1000);
  const heard: unknown[] = [];
  channel.onNotification('note', (payload) => heard.push(payload));
  const answered = channel.request('first', {});
  const unanswered = channel.request('second', {});
  const notes = Array.from({ length: 50 }, (_, index) => ({ index }));
  const messages = [...notes.map((params) => ({ method: 'note', params })), { id: 0, result: 7 }];
  input.end(messages.map((each) => `${JSON.stringify({ jsonrpc: '2.0', ...each })}\n`).join(''));

  await expect(unanswered).rejects.toMatchObject({ code: 'disconnected' });
  expect(await answered).toBe(7);
  expect(heard).toEqual(notes);
});
