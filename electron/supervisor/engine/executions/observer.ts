import type { Execution } from '@shared/execution';
import { POLL_RETENTION_MS } from '@shared/limits';
import { type ByteRange, type Excerpt, excerpt } from '../../base/output/excerpt';
import type { Quote } from '../../base/output/quotes';
import type { Screen } from '../../base/output/screen';
import type { Clock, Timer } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import type { Ledger } from './ledger';
import type { LiveExecution } from './live-execution';

/** What an owner learns from one look at its execution. */
export interface Observation {
  execution: Execution;
  output: string;
  omittedBytes: number;
  quotes?: Quote[];
  /** Its output's file was deleted, and not by a clean-up. */
  isMissing?: boolean;
}

/** Gives each owner the output that it has not seen, once. */
export class Observer {
  /** An execution with a terminal is about to start. */
  readonly screenOpened = new Emitter<{ live: LiveExecution; screen: Screen }>();
  private readonly screens = new Map<string, { screen: Screen; expiry?: Timer }>();

  constructor(
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  /** Keeps a PTY's screen until its last output has been read, or can no longer be polled. */
  keepScreen(live: LiveExecution, screen: Screen): void {
    const id = live.record.execution_id;
    this.screens.set(id, { screen });
    this.screenOpened.emit({ live, screen });
    live.stored.on(() => {
      const expiry = this.clock.after(POLL_RETENTION_MS, () => this.dropScreen(id));
      this.screens.set(id, { screen, expiry });
    });
  }

  observe(execution: Execution, maxBytes: number): Observation {
    const unread = this.ledger.unread(execution);
    const isPollable = this.ledger.isPollable(execution);
    this.ledger.markEndingSeen(execution, { withOutput: isPollable });
    if (!isPollable) return { execution, output: '', omittedBytes: unread.end - unread.start };

    const seen = this.read(execution, unread, maxBytes);
    if (seen.end > unread.start) this.ledger.markRead(execution, seen.end);
    if (execution.state === 'finished') this.dropScreen(execution.execution_id);
    const isUnreadable = !unread.growing && seen.text === '' && seen.end < unread.end;
    if (isUnreadable && !execution.output_removed) {
      return { execution, output: '', omittedBytes: unread.end - unread.start, isMissing: true };
    }
    return { execution, output: seen.text, omittedBytes: seen.omittedBytes, quotes: seen.quotes };
  }

  dispose(): void {
    for (const id of [...this.screens.keys()]) this.dropScreen(id);
  }

  private read(execution: Execution, unread: ByteRange, maxBytes: number): Excerpt {
    if (!execution.tty) return excerpt(unread, maxBytes);
    const screen = this.screens.get(execution.execution_id)?.screen;
    const end = Math.max(unread.start, screen?.parsedBytes ?? unread.end);
    if (end === unread.start) return { text: '', omittedBytes: 0, end, quotes: [] };
    const text = screen?.readChanges();
    const raw = excerpt({ ...unread, end }, maxBytes);
    if (text !== undefined && Buffer.byteLength(text) <= maxBytes) {
      // Where a program only prints lines, its screen says the same as its bytes.
      return { text, omittedBytes: 0, end, quotes: raw.quotes };
    }
    return { ...raw, text: raw.text.replaceAll('\r\n', '\n') };
  }

  private dropScreen(id: string): void {
    const kept = this.screens.get(id);
    kept?.expiry?.cancel();
    kept?.screen.dispose();
    this.screens.delete(id);
  }
}
