import { PassThrough } from 'node:stream';
import { setImmediate as settle } from 'node:timers/promises';
import type { EventBatch } from '@shared/api/events';
import type { OperatorLink } from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { describe, expect, it } from 'vitest';
import { Emitter } from '../../supervisor/base/runtime/emitter';
import { ManualClock } from '../../supervisor/testing/manual-clock';
import { operatorLinkOver } from '../operator-client';
import { PROTOCOL_VERSION } from '../rpc/protocol';
import { HEARTBEAT_MS, HostConnection, MAX_SILENT_BEATS, RETRY_MS } from './host-connection';
import { sampleCard, sampleSnapshot } from './testing/live-fixtures';

/** A host whose answers, events and failures the test decides. */
function scriptedHost() {
  const clock = new ManualClock();
  const host = {
    snapshot: sampleSnapshot(10),
    isSilent: false,
    refusal: undefined as Error | undefined,
    dials: 0,
    openLinks: 0,
    events: new Emitter<EventBatch>(),
    closed: new Emitter(),
    duringSnapshot: () => {},
  };
  const dial = async (): Promise<OperatorLink> => {
    host.dials += 1;
    if (host.refusal) throw host.refusal;
    host.openLinks += 1;
    const call = async (name: string) => {
      if (host.isSilent) return new Promise(() => {});
      if (name === 'system.snapshot') host.duringSnapshot();
      return host.snapshot;
    };
    return {
      call: call as OperatorLink['call'],
      onEvents: (listener) => host.events.on(listener),
      onClose: (listener) => host.closed.on(listener),
      close() {
        host.openLinks -= 1;
      },
    };
  };
  const connection = new HostConnection('far', dial, clock);
  const pass = async (ms: number) => {
    clock.advance(ms);
    await settle();
  };
  const cardIds = () => [...(connection.replica?.cards.keys() ?? [])];
  return { host, connection, pass, cardIds };
}

const opened = (id: string) => ({ type: 'card' as const, card: sampleCard(id) });

describe('HostConnection', () => {
  it('skips the events that its snapshot holds and applies those that follow', async () => {
    const { host, connection, cardIds } = scriptedHost();
    host.duringSnapshot = () =>
      host.events.emit({ first: 10, events: [opened('answered'), opened('new')] });
    await connection.connect();
    expect(cardIds()).toEqual(['new']);
  });

  it('takes a new snapshot after a gap, on the same link', async () => {
    const { host, connection, pass, cardIds } = scriptedHost();
    await connection.connect();
    host.snapshot = sampleSnapshot(13, [sampleCard('missed'), sampleCard('late')]);
    host.events.emit({ first: 13, events: [opened('late')] });
    await pass(0);
    expect(cardIds()).toEqual(['missed', 'late']);
    expect(host.dials).toBe(1);
  });

  it('goes stale when the link drops, refuses calls, and comes back a generation later', async () => {
    const { host, connection, pass, cardIds } = scriptedHost();
    await connection.connect();
    host.closed.emit();
    expect(connection.host).toMatchObject({ state: 'stale', generation: 1 });
    await expect(connection.call('approvals.list', {})).rejects.toMatchObject({
      code: 'host_unreachable',
    });
    host.snapshot = sampleSnapshot(2, [sampleCard('after-restart')]);
    await pass(RETRY_MS.first);
    expect(connection.host).toEqual({ name: 'far', state: 'connected', generation: 2 });
    expect(cardIds()).toEqual(['after-restart']);
  });

  it('keeps a link that answers its heartbeats and drops one that has gone silent', async () => {
    const { host, connection, pass } = scriptedHost();
    await connection.connect();
    for (let beat = 0; beat < 10; beat += 1) await pass(HEARTBEAT_MS);
    host.isSilent = true;
    for (let beat = 0; beat < MAX_SILENT_BEATS; beat += 1) await pass(HEARTBEAT_MS);
    expect(connection.host).toMatchObject({ state: 'connected', generation: 1 });
    await pass(HEARTBEAT_MS);
    expect(connection.host).toMatchObject({
      state: 'stale',
      problem: expect.stringContaining('stopped answering'),
    });
    expect(host.openLinks).toBe(0);
  });

  it('keeps a slow line on which one long answer is still arriving', async () => {
    const [fromHost, clock] = [new PassThrough(), new ManualClock()];
    const answer = (id: number, result: object) =>
      `${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`;
    const dial = () => operatorLinkOver(fromHost, new PassThrough().resume());
    const connection = new HostConnection('far', dial, clock);
    const connecting = connection.connect();
    fromHost.write(answer(0, { protocol: PROTOCOL_VERSION }));
    for (const piece of answer(1, sampleSnapshot(10)).match(/.{1,10}/gs) ?? []) {
      await settle();
      clock.advance(HEARTBEAT_MS);
      fromHost.write(piece);
    }
    await connecting;
    expect(connection.host).toEqual({ name: 'far', state: 'connected', generation: 1 });
  });

  it('says why it cannot connect, and waits twice as long each time up to a limit', async () => {
    const { host, connection, pass } = scriptedHost();
    host.refusal = new Error('No route.');
    await connection.connect();
    expect(connection.host).toMatchObject({ state: 'stale', problem: 'No route.' });
    for (const wait of [250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]) {
      const before = host.dials;
      await pass(wait - 1);
      expect(host.dials).toBe(before);
      await pass(1);
      expect(host.dials).toBe(before + 1);
    }
  });

  it('does not hammer a host that refuses the login, but tries once when told to', async () => {
    const { host, connection, pass } = scriptedHost();
    host.refusal = new WatchdeckError('host_login_refused', 'No.');
    await connection.connect();
    await pass(RETRY_MS.refused - 1);
    host.refusal = undefined;
    connection.retryNow();
    connection.retryNow();
    await pass(1);
    expect([host.dials, connection.host.state]).toEqual([2, 'connected']);
  });

  it('leaves no link and dials no more once it is closed, even in mid-dial', async () => {
    const { host, connection, pass } = scriptedHost();
    const connecting = connection.connect();
    connection.close();
    await connecting;
    await pass(RETRY_MS.longest);
    expect(host).toMatchObject({ dials: 1, openLinks: 0 });
  });
});
