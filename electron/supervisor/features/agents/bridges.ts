import type { Clock, Timer } from '../../base/runtime/clock';

/** A client that exits or reconnects closes its bridge first, and does the rest within this time. */
export const BRIDGE_GRACE_MS = 5000;

/** Knows which sessions have a bridge, through which Claude Code and Codex tell of their turns. */
export class Bridges {
  private readonly counts = new Map<string, number>();
  private readonly timers = new Map<string, Timer>();
  private isDisposed = false;

  constructor(
    private readonly clock: Clock,
    private readonly onLost: (sessionId: string) => void,
  ) {}

  /** Gives the function to call when this bridge has gone. */
  arrive(sessionId: string): () => void {
    this.forgive(sessionId);
    this.counts.set(sessionId, (this.counts.get(sessionId) ?? 0) + 1);
    return () => this.leave(sessionId);
  }

  /** The bridge went with its client, so it is not missed. */
  forgive(sessionId: string): void {
    this.timers.get(sessionId)?.cancel();
    this.timers.delete(sessionId);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const timer of this.timers.values()) timer.cancel();
  }

  private leave(sessionId: string): void {
    const remaining = (this.counts.get(sessionId) ?? 1) - 1;
    if (remaining > 0) {
      this.counts.set(sessionId, remaining);
      return;
    }
    this.counts.delete(sessionId);
    if (this.isDisposed) return;
    const timer = this.clock.after(BRIDGE_GRACE_MS, () => {
      this.timers.delete(sessionId);
      this.onLost(sessionId);
    });
    this.timers.set(sessionId, timer);
  }
}
