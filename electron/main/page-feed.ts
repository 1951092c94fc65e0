import type { EventBatch } from '@shared/api/events';

export const MAX_UNACKNOWLEDGED_BATCHES = 256;

/**
 * Passes events to a page no faster than it takes them, so that a stuck page fills no queue. A page
 * that falls behind later gets each host's newest batch, sees the gap and takes a snapshot.
 */
export class PageFeed {
  private unacknowledged = 0;
  private readonly newest = new Map<string, EventBatch>();

  constructor(private readonly send: (host: string, batch: EventBatch) => void) {}

  push(host: string, batch: EventBatch): void {
    if (this.newest.size > 0 || this.unacknowledged >= MAX_UNACKNOWLEDGED_BATCHES) {
      this.newest.set(host, batch);
      return;
    }
    this.unacknowledged += 1;
    this.send(host, batch);
  }

  acknowledge(): void {
    this.unacknowledged = Math.max(0, this.unacknowledged - 1);
    if (this.unacknowledged > 0) return;
    const held = [...this.newest];
    this.newest.clear();
    for (const [host, batch] of held) this.push(host, batch);
  }

  /** A new page owes nothing for what the last one was sent. */
  reset(): void {
    this.unacknowledged = 0;
    this.newest.clear();
  }
}
