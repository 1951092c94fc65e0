import type { Execution } from '@shared/execution';
import { KIB } from '@shared/limits';
import type { NoticeDraft } from '../../base/history/notice-store';
import type { OutputStream } from '../../base/process/launch-spec';
import { ownerOf } from '../../base/runtime/caller';
import type { Timer } from '../../base/runtime/clock';
import type { Services } from '../../base/services';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { ExecutionHooks } from '../../engine/executions/request';
import type { Mailbox } from '../../engine/mailbox/mailbox';
import { EventBatch } from './event-batch';
import { EventLines } from './event-lines';
import { BATCH_WINDOW_MS, MAX_EVENTS_PER_WINDOW, MAX_UNREAD_BYTES, RATE_WINDOW_MS } from './limits';
import { eventsNotice, terminalNotice } from './monitor-notices';

const TOO_FAST = `more than ${MAX_EVENTS_PER_WINDOW} events in a minute`;
const TOO_MUCH = `more than ${MAX_UNREAD_BYTES / KIB} KiB of unread events`;
const STDERR_END_BYTES = KIB;

/** Turns one monitor's stdout into mail. While the monitor is quiet, it holds no timer. */
export class Watch implements ExecutionHooks {
  private readonly lines = new EventLines((line) => this.services.masker.maskText(line));
  private pending = new EventBatch();
  private window: Timer | undefined;
  private eventCount = 0;
  private recentEventTimes: number[] = [];
  /** The size of each batch that has been posted and not delivered, by its notice. */
  private readonly unreadBatches = new Map<number, number>();
  private isOverLimit = false;
  private hasFlooded = false;
  private stderrEnd = Buffer.alloc(0);

  constructor(
    private readonly live: LiveExecution,
    private readonly mailbox: Mailbox,
    private readonly services: Pick<Services, 'clock' | 'database' | 'masker'>,
  ) {
    const stopListening = mailbox.delivered.on(({ id }) => this.unreadBatches.delete(id));
    void live.finished.then(stopListening);
  }

  output(stream: OutputStream, bytes: Buffer): void {
    if (stream === 'stderr') {
      const joined = Buffer.concat([this.stderrEnd, bytes.subarray(-STDERR_END_BYTES)]);
      this.stderrEnd = joined.subarray(-STDERR_END_BYTES);
    }
    if (stream !== 'stdout' || this.isOverLimit) return;
    for (const line of this.lines.push(bytes)) {
      this.add(line);
      if (this.recentEventTimes.length > MAX_EVENTS_PER_WINDOW) {
        this.flood(TOO_FAST);
        return;
      }
      this.openWindow();
    }
  }

  drained(): void {
    this.window?.cancel();
    if (this.live.record.started_at === undefined) return;
    const lastLine = this.isOverLimit ? undefined : this.lines.end();
    if (lastLine !== undefined) this.add(lastLine);
    // Events travel only by mail, so it counts as yielded even where it ends inside its call.
    this.live.amend({ event_count: this.eventCount, yielded: true });
  }

  settling(execution: Execution, plain: NoticeDraft): NoticeDraft {
    if (execution.started_at === undefined) return plain;
    const { pending, hasFlooded, stderrEnd } = this;
    return terminalNotice({ execution, plain, pending, hasFlooded, stderrEnd });
  }

  private add(line: string): void {
    const now = this.services.clock.now();
    this.recentEventTimes = this.recentEventTimes.filter((at) => now - at < RATE_WINDOW_MS);
    this.recentEventTimes.push(now);
    this.eventCount += 1;
    this.pending.add(line);
  }

  private openWindow(): void {
    this.window ??= this.services.clock.after(BATCH_WINDOW_MS, () => {
      this.window = undefined;
      this.post();
    });
  }

  private post(): void {
    const { live, pending } = this;
    // What it says while it stops goes with its last notice, so that a stop wakes nobody.
    if (live.record.state !== 'running') return;
    const unreadBytes = [...this.unreadBatches.values()].reduce((sum, bytes) => sum + bytes, 0);
    if (unreadBytes + pending.bytes > MAX_UNREAD_BYTES) {
      this.flood(TOO_MUCH);
      return;
    }
    let noticeId: number | undefined;
    const isStored = this.services.database.attempt(() => {
      noticeId = this.mailbox.post(ownerOf(live.record), eventsNotice(live.record, pending));
      live.amend({ event_count: this.eventCount });
    });
    if (!isStored || noticeId === undefined) {
      this.openWindow();
      return;
    }
    this.unreadBatches.set(noticeId, pending.bytes);
    this.pending = new EventBatch();
  }

  private flood(cause: string): void {
    const { live } = this;
    this.isOverLimit = true;
    if (live.record.state !== 'running') return;
    this.hasFlooded = true;
    const diagnostic = `Flood: it had ${cause}. Start it again only with a tighter filter.`;
    void live.stop({ ending: 'stopped', diagnostic });
  }
}
