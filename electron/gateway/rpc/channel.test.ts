import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { WatchdeckError } from '@shared/errors';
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

function connectedPair() {
  const [there, back] = [new PassThrough(), new PassThrough()];
  return { there, client: new Channel(back, there, 1000), server: new Channel(there, back, 1000) };
}

test('a refusal keeps its code, and an answer that cannot be written becomes one', async () => {
  const { client, server } = connectedPair();
  await expect(client.request('early', {})).rejects.toMatchObject({ code: 'unknown_method' });
  server.serve(async (name) => {
    if (name === 'refused') throw new WatchdeckError('denied', 'No.');
    return name === 'unwritable' ? 1n : undefined;
  });
  await expect(client.request('refused', {})).rejects.toMatchObject({ code: 'denied' });
  await expect(client.request('unwritable', {})).rejects.toMatchObject({ code: 'internal_error' });
  expect(await client.request('empty', {})).toBeNull();
});

test('a cancellation reaches its own request alone, also one that has yet to be handled', async () => {
  const { there, client, server } = connectedPair();
  const signals = new Map<string, AbortSignal>();
  const abortedAtStart: string[] = [];
  server.serve(async (name, _input, signal) => {
    signals.set(name, signal);
    if (signal.aborted) abortedAtStart.push(name);
    else await once(signal, 'abort');
    return name;
  });
  const [late, early] = [new AbortController(), new AbortController()];
  there.cork();
  const kept = client.request('kept', {});
  const answers = [
    client.request('late', {}, late.signal),
    client.request('early', {}, early.signal),
  ];
  early.abort();
  there.uncork();
  await expect.poll(() => signals.size).toBe(3);
  late.abort();

  expect(await Promise.all(answers)).toEqual(['late', 'early']);
  expect([abortedAtStart, signals.get('kept').aborted]).toEqual([['early'], false]);
  await server.drain();
  expect(await kept).toBe('kept');
});
