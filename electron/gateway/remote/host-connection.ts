import type { Host } from '@shared/api/desktop-bridge';
import type { EventBatch } from '@shared/api/events';
import type { InputOf, MethodName, OperatorLink, OutputOf } from '@shared/api/operator-api';
import { toFailure, WatchdeckError } from '@shared/errors';
import { applyEvents, eventsAfter, type Replica, replicaOf } from '@shared/replica';
import type { Clock, Timer } from '../../supervisor/base/runtime/clock';
import { Emitter } from '../../supervisor/base/runtime/emitter';

/** Makes a new link to one supervisor. The signal fires when the attempt is no longer wanted. */
export type Dial = (signal: AbortSignal) => Promise<OperatorLink>;

export const HEARTBEAT_MS = 5000;
/** Counted in heartbeats, not time, so that a stall of this process is not blamed on the host. */
export const MAX_SILENT_BEATS = 3;
export const RETRY_MS = { first: 250, longest: 30_000, refused: 300_000 } as const;
/** Only a person can mend these, and servers ban an address that keeps failing to log in. */
const REFUSALS = new Set(['host_login_refused', 'host_key_unknown', 'host_key_changed']);

/** Keeps a link to one supervisor, and dials again when it drops or stops answering. */
export class HostConnection {
  /** What `host` says has changed. */
  readonly changed = new Emitter();
  readonly batches = new Emitter<EventBatch>();
  /** `replica` has changed. */
  readonly updated = new Emitter();
  host: Host;
  /** The supervisor's last known state. It is kept when the link drops. */
  replica: Replica | undefined;

  private link: OperatorLink | undefined;
  private attempt = new AbortController();
  private timer: Timer | undefined;
  private retryMs: number = RETRY_MS.first;
  private isWaiting = false;
  private silentBeats = 0;
  /** The number of the last event in `replica`. */
  private sequence = 0;
  /** Batches that arrived while a snapshot is on its way. */
  private held: EventBatch[] | undefined;

  constructor(
    name: string,
    private readonly dial: Dial,
    private readonly clock: Clock,
  ) {
    this.host = { name, state: 'connecting', generation: 0 };
  }

  /** Cuts short the wait between two attempts, and leaves one that is under way alone. */
  retryNow(): void {
    if (this.isWaiting) void this.connect();
  }

  /** Settles when this attempt has; a failed one is retried until `close`. */
  async connect(): Promise<void> {
    this.close();
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    try {
      const link = await this.dial(signal);
      if (signal.aborted) return link.close();
      this.adopt(link, signal);
      await this.catchUp(link, signal);
      if (signal.aborted) return;
      this.report({ state: 'connected', generation: this.host.generation + 1 });
    } catch (error) {
      if (!signal.aborted) this.dropAfter(error);
    }
  }

  async call<Name extends MethodName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    if (this.link === undefined) {
      const cause = this.host.problem ?? 'Try again in a moment.';
      throw new WatchdeckError('host_unreachable', `${this.host.name} is not connected. ${cause}`);
    }
    const output = await this.link.call(name, input);
    this.silentBeats = 0;
    return output;
  }

  close(): void {
    this.isWaiting = false;
    this.attempt.abort();
    this.timer?.cancel();
    this.link?.close();
    this.link = undefined;
  }

  private adopt(link: OperatorLink, signal: AbortSignal): void {
    this.link = link;
    this.silentBeats = 0;
    link.onClose(() => {
      if (!signal.aborted) this.drop('The link dropped. Reconnecting.');
    });
    // On a slow line, one long answer can keep the heartbeats' answers waiting behind it.
    link.onBytes?.(() => {
      this.silentBeats = 0;
    });
    link.onEvents((batch) => {
      if (signal.aborted) return;
      this.batches.emit(batch);
      this.follow(batch, link, signal);
    });
    this.timer = this.clock.after(HEARTBEAT_MS, () => this.beat());
  }

  private async catchUp(link: OperatorLink, signal: AbortSignal): Promise<void> {
    const held: EventBatch[] = [];
    this.held = held;
    const snapshot = await link.call('system.snapshot', {});
    if (signal.aborted) return;
    this.held = undefined;
    this.replica = replicaOf(snapshot, (this.replica?.epoch ?? 0) + 1);
    this.sequence = snapshot.sequence;
    for (const batch of held) this.follow(batch, link, signal);
    this.updated.emit();
  }

  private follow(batch: EventBatch, link: OperatorLink, signal: AbortSignal): void {
    if (this.held !== undefined) {
      this.held.push(batch);
      return;
    }
    const events = eventsAfter(this.sequence, batch);
    if (this.replica !== undefined && events !== undefined) {
      this.sequence += events.length;
      this.replica = applyEvents(this.replica, events);
      this.updated.emit();
    } else {
      this.catchUp(link, signal).catch((error: unknown) => {
        if (!signal.aborted) this.dropAfter(error);
      });
    }
  }

  private beat(): void {
    if (this.silentBeats >= MAX_SILENT_BEATS) {
      this.drop('It has stopped answering. Reconnecting.');
      return;
    }
    // Only a link that has lasted resets the wait, or one that drops at once would be hammered.
    this.retryMs = RETRY_MS.first;
    this.silentBeats += 1;
    // A failed beat counts as silence.
    this.call('system.hello', {}).catch(() => undefined);
    this.timer = this.clock.after(HEARTBEAT_MS, () => this.beat());
  }

  private dropAfter(error: unknown): void {
    const { code, message } = toFailure(error);
    this.drop(message, REFUSALS.has(code) ? RETRY_MS.refused : this.retryMs);
  }

  private drop(problem: string, waitMs = this.retryMs): void {
    this.close();
    this.isWaiting = true;
    this.timer = this.clock.after(waitMs, () => void this.connect());
    this.retryMs = Math.min(this.retryMs * 2, RETRY_MS.longest);
    this.report({ state: 'stale', problem, generation: this.host.generation });
  }

  private report(facts: Omit<Host, 'name'>): void {
    this.host = { name: this.host.name, ...facts };
    this.changed.emit();
  }
}
