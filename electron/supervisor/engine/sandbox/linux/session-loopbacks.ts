import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { LoopbackAddress } from '../../../base/process/launch-spec';
import { startIdentity } from '../../../base/process/start-identity';
import type { Places } from '../../../base/runtime/places';
import { Loopback } from './loopback';

const holderRecordSchema = z.object({ pid: z.number(), start_identity: z.string() });

interface Start {
  loopback: Promise<Loopback>;
  controller: AbortController;
}

/** One loopback for each session. A record of its holder lets the next supervisor rejoin it. */
export class SessionLoopbacks {
  private readonly held = new Map<string, Loopback>();
  private readonly starting = new Map<string, Start>();
  private readonly records: string;

  constructor(places: Places) {
    this.records = join(places.state, 'loopbacks');
  }

  async addressOf(sessionId: string, bwrap: string): Promise<LoopbackAddress> {
    const held = this.held.get(sessionId);
    if (held?.isAlive) return held.address;
    this.letGo(sessionId);
    let starting = this.starting.get(sessionId);
    if (!starting) {
      const controller = new AbortController();
      const started = this.start(sessionId, bwrap, controller.signal);
      starting = { controller, loopback: started.finally(() => this.starting.delete(sessionId)) };
      this.starting.set(sessionId, starting);
    }
    return (await starting.loopback).address;
  }

  async release(sessionId: string): Promise<void> {
    await this.abandonStart(sessionId);
    this.letGo(sessionId);
    rmSync(join(this.records, sessionId), { force: true });
  }

  /** A loopback that a durable job still uses lives on, by that job's own lease. */
  async dispose(): Promise<void> {
    await Promise.all([...this.starting.keys()].map((id) => this.abandonStart(id)));
    for (const sessionId of [...this.held.keys()]) this.letGo(sessionId);
  }

  private async abandonStart(sessionId: string): Promise<void> {
    const start = this.starting.get(sessionId);
    start?.controller.abort();
    await Promise.allSettled([start?.loopback]);
  }

  private letGo(sessionId: string): void {
    this.held.get(sessionId)?.close();
    this.held.delete(sessionId);
  }

  private async start(sessionId: string, bwrap: string, signal: AbortSignal): Promise<Loopback> {
    const loopback = this.rejoin(sessionId) ?? (await Loopback.create(bwrap, { signal }));
    this.held.set(sessionId, loopback);
    const { pid } = loopback.address;
    mkdirSync(this.records, { recursive: true, mode: 0o700 });
    const record = { pid, start_identity: startIdentity(pid) };
    writeFileSync(join(this.records, sessionId), JSON.stringify(record));
    return loopback;
  }

  private rejoin(sessionId: string): Loopback | undefined {
    try {
      const text = readFileSync(join(this.records, sessionId), 'utf8');
      const { pid, start_identity } = holderRecordSchema.parse(JSON.parse(text));
      return startIdentity(pid) === start_identity ? new Loopback(pid) : undefined;
    } catch {
      return undefined;
    }
  }
}
