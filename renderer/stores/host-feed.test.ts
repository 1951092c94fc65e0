import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { HostFeed } from './host-feed';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each event's topic is its own number. */
function batch(first: number, last: number) {
  const events = Array.from({ length: last - first + 1 }, (_, index) => ({
    type: 'changed' as const,
    topic: String(first + index),
  }));
  return { first, events };
}

function startFeed(...snapshots: (number | Error)[]) {
  const seen: string[] = [];
  const feed = new HostFeed({
    fetchSnapshot: async () => {
      const sequence = snapshots.shift();
      if (sequence instanceof Error) throw sequence;
      return { sequence } as any;
    },
    onSnapshot: ({ sequence }) => seen.push(`snapshot ${sequence}`),
    onEvents: (events) => seen.push(...events.map((event: any) => event.topic)),
  });
  return { feed, seen };
}

it('holds early events, and drops those that the snapshot already has', async () => {
  const { feed, seen } = startFeed(3);
  feed.receive(batch(2, 4));
  await vi.runAllTimersAsync();
  feed.receive(batch(4, 5));
  expect(seen).toEqual(['snapshot 3', '4', '5']);
});

it('takes a new snapshot after a gap', async () => {
  const { feed, seen } = startFeed(1, 9);
  await vi.runAllTimersAsync();
  feed.receive(batch(7, 9));
  feed.receive(batch(10, 10));
  await vi.runAllTimersAsync();
  expect(seen).toEqual(['snapshot 1', 'snapshot 9', '10']);
});

it('tries again when a snapshot fails', async () => {
  const { seen } = startFeed(new Error('gone'), 2);
  await vi.runAllTimersAsync();
  expect(seen).toEqual(['snapshot 2']);
});

it('applies no snapshot once it is closed', async () => {
  const { feed, seen } = startFeed(1);
  feed.close();
  await vi.runAllTimersAsync();
  expect(seen).toEqual([]);
});
