import type { EventBatch, OperatorEvent } from '@shared/api/events';
import type { MethodName } from '@shared/api/operator-api';
import type { Clock, Timer } from '../supervisor/base/runtime/clock';

/** A command that is over within this time is drawn once, as finished. */
export const SETTLE_MS = 100;
/** Agents at work redraw the page at most this often, and leave the cores to their commands. */
export const REST_MS = 500;
/** For this long after the page asks for something, it gets each result as it comes. */
export const ATTENTION_MS = 1000;

const URGENT: ReadonlySet<OperatorEvent['type']> = new Set([
  'card',
  'card_closed',
  'item',
  'item_closed',
  'view',
]);
/** The page repeats these with no operator present. `pacing.spec.ts` checks the list against it. */
const AUTOMATIC: ReadonlySet<MethodName> = new Set([
  'output.preview',
  'output.read',
  'agents.read',
  'sessions.activity',
  'history.count',
  'ports.list',
]);

/** Gathers routine events into few batches. Cards, and what the operator awaits, pass at once. */
export class EventPacer {
  private readonly held = new Map<string, EventBatch>();
  private timer: Timer | undefined;
  private restUntil = 0;
  private attentiveUntil = 0;

  constructor(
    private readonly clock: Clock,
    private readonly send: (host: string, batch: EventBatch) => void,
  ) {}

  push(host: string, batch: EventBatch): void {
    this.hold(host, batch);
    const now = this.clock.now();
    if (now < this.attentiveUntil || batch.events.some(({ type }) => URGENT.has(type))) {
      this.flush();
      return;
    }
    // The upper bound holds when the clock is set back.
    const wait = Math.min(Math.max(SETTLE_MS, this.restUntil - now), REST_MS);
    this.timer ??= this.clock.after(wait, () => this.flush());
  }

  attend(request: MethodName): void {
    if (AUTOMATIC.has(request)) return;
    this.attentiveUntil = this.clock.now() + ATTENTION_MS;
    this.flush();
  }

  flush(): void {
    this.timer?.cancel();
    this.timer = undefined;
    if (this.held.size === 0) return;
    this.restUntil = this.clock.now() + REST_MS;
    for (const [host, batch] of this.held) this.send(host, batch);
    this.held.clear();
  }

  private hold(host: string, { first, events }: EventBatch): void {
    const before = this.held.get(host);
    if (before && before.first + before.events.length === first) {
      for (const event of events) before.events.push(event);
      return;
    }
    // The page must see a gap, since that is its cue to take a snapshot.
    if (before) this.flush();
    this.held.set(host, { first, events: [...events] });
  }
}
