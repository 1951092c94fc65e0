import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import type { NoticeDraft } from '../../base/history/notice-store';
import { ManualClock } from '../../testing/manual-clock';
import { QUIET_AFTER_CALL_MS, QUIET_AFTER_WAKE_UP_MS } from './wake-ups';

const PENDING = 'pending';

async function start() {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const root = { sessionId: rig.sessionId, owner: '/root' };
  const post = (draft: Partial<NoticeDraft> = {}, owner = root.owner) => {
    const notice = { kind: 'message', text: 'Secret words', wakes: true, ...draft } as const;
    return rig.supervisor.mailbox.post({ ...root, owner }, notice);
  };
  /** Gives a way to see what has become of a new listener. */
  const listen = (name = 'hook', sessionId = rig.sessionId) => {
    const next = rig.supervisor.wakeUps.next(sessionId, name, new AbortController().signal);
    return () => Promise.race([next, nextTurn(PENDING)]);
  };
  return { rig, clock, root, post, listen };
}

test.for(['completion', 'events', 'reminder', 'message'] as const)(
  'a notice of the kind %s wakes with ids only, and stays to be read',
  async (kind) => {
    const { rig, post, listen } = await start();
    const outcome = listen();
    const id = post({ kind, execution_id: 'abc123' });
    expect(await outcome()).toContain(`${id} (${kind} abc123)`);
    expect(await outcome()).not.toContain('Secret');
    expect((await rig.call('Wait', { timeout_ms: 0 })).notices).toMatchObject([{ id }]);
  },
);

test("a stop wakes nothing, and nor does a sub-agent's mail", async () => {
  const { post, listen } = await start();
  const outcome = listen();
  post({ kind: 'stopped', wakes: false });
  post({}, '/root/child');
  expect(await outcome()).toBe(PENDING);
});

test('a notice wakes once, also across a restart', async () => {
  const { rig, post, listen } = await start();
  post();
  expect(await listen()()).toContain('1 (message)');
  await rig.restart();
  const outcome = listen();
  expect(await outcome()).toBe(PENDING);
  post();
  expect(await outcome()).toContain('you: 2 (message).');
});

test('a busy agent is left alone, and is not woken for what it then reads', async () => {
  const { rig, clock, root, post, listen } = await start();
  const outcome = listen();
  const release = rig.supervisor.wakeUps.holdDuringCall(root);
  post();
  expect(await outcome()).toBe(PENDING);
  release();
  expect(await outcome()).toBe(PENDING);
  await rig.call('ListExecutions');
  const unread = post();
  clock.advance(QUIET_AFTER_CALL_MS);
  expect(await outcome()).toContain(`you: ${unread} (message).`);
});

test('more mail for an agent that has just been woken waits, and comes as one short wake-up', async () => {
  const { clock, post, listen } = await start();
  post();
  await listen()();
  const outcome = listen();
  for (let count = 0; count < 50; count += 1) post();
  expect(await outcome()).toBe(PENDING);
  clock.advance(QUIET_AFTER_WAKE_UP_MS);
  expect(await outcome()).toContain('11 (message), 40 more.');
});

test('a listener gives way to a later one of its session or its name', async () => {
  const { rig, listen } = await start();
  const other = await rig.operator('sessions.create', { workspace: rig.scratch.workspace });
  const [first, second, third] = [listen('one'), listen('two'), listen('two', other.id)];
  expect([await first(), await second(), await third()]).toEqual([undefined, undefined, PENDING]);
});
