import type { EventBatch, OperatorEvent, Snapshot } from '@shared/api/events';
import { eventsAfter } from '@shared/replica';

export interface FeedPorts {
  fetchSnapshot(): Promise<Snapshot>;
  onSnapshot(snapshot: Snapshot): void;
  onEvents(events: OperatorEvent[]): void;
}

const RETRY_MS = 1000;

/** Turns one connection's numbered batches into a snapshot and then each later event, once. */
export class HostFeed {
  /** The number of the last event applied; undefined while a snapshot is on its way. */
  private sequence: number | undefined;
  private held: EventBatch[] = [];
  private closed = false;

  constructor(private readonly ports: FeedPorts) {
    void this.synchronize();
  }

  receive(batch: EventBatch): void {
    if (this.sequence === undefined) {
      this.held.push(batch);
      return;
    }
    const events = eventsAfter(this.sequence, batch);
    if (events === undefined) {
      void this.synchronize();
    } else if (events.length > 0) {
      this.sequence += events.length;
      this.ports.onEvents(events);
    }
  }

  close(): void {
    this.closed = true;
  }

  private async synchronize(): Promise<void> {
    if (this.closed) return;
    this.sequence = undefined;
    this.held = [];
    const snapshot = await this.ports.fetchSnapshot().catch(() => undefined);
    if (this.closed) return;
    if (snapshot === undefined) {
      // The main process reports a broken link as the host's state, so only the retry is ours.
      setTimeout(() => void this.synchronize(), RETRY_MS);
      return;
    }
    this.sequence = snapshot.sequence;
    this.ports.onSnapshot(snapshot);
    for (const batch of this.held.splice(0)) this.receive(batch);
  }
}
