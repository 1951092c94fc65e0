import type { Client } from '@shared/session';
import type { Executions } from '../executions/executions';
import type { Clock, Timer } from '../runtime/clock';
import type { Sessions } from './sessions';

export const RECONNECT_GRACE_MS = 30_000;

/** Knows which sessions have a client, and ends the work of a client that has left. */
export class Presence {
  private readonly connections = new Map<string, number>();
  private readonly graces = new Map<string, Timer>();
  private isDisposed = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly executions: Executions,
    private readonly clock: Clock,
  ) {}

  /** Gives the function to call when this client leaves. */
  arrive(sessionId: string, client: Client): () => void {
    this.graces.get(sessionId)?.cancel();
    this.graces.delete(sessionId);
    this.connections.set(sessionId, (this.connections.get(sessionId) ?? 0) + 1);
    this.sessions.update(sessionId, { connected: true, client });
    return () => this.leave(sessionId);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const grace of this.graces.values()) grace.cancel();
  }

  private leave(sessionId: string): void {
    if (this.isDisposed) return;
    const remaining = (this.connections.get(sessionId) ?? 1) - 1;
    if (remaining > 0) {
      this.connections.set(sessionId, remaining);
      return;
    }
    this.connections.delete(sessionId);
    const asking = this.executions
      .allLive(sessionId)
      .filter(({ record }) => record.state === 'awaiting_approval');
    void this.executions.stopAll(asking, 'Its agent left before the card was answered.');
    const grace = this.clock.after(RECONNECT_GRACE_MS, () => {
      this.graces.delete(sessionId);
      const abandoned = this.executions.allLive(sessionId).filter(({ record }) => !record.durable);
      void this.executions.stopAll(abandoned, 'Its agent left and did not come back.');
    });
    this.graces.set(sessionId, grace);
    this.sessions.update(sessionId, { connected: false });
  }
}
