import { setImmediate as nextTurn } from 'node:timers/promises';
import { MINUTE_MS } from '@shared/display/quantities';
import { messageOf } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { POLL_RETENTION_MS } from '@shared/limits';
import { type ArchiveEntry, ArchiveStore } from '../../base/history/archive-store';
import type { OutputStore } from '../../base/output/output-store';
import type { Timer } from '../../base/runtime/clock';
import type { Services } from '../../base/services';

/** One transaction's worth: a few milliseconds. */
const BATCH_SIZE = 50;
/** Lets the executions of a busy spell share a pass. */
const MIN_PAUSE_MS = 2000;
const ALERT_ID = 'archiving-failed';

/**
 * Once an execution's polling window has passed, compresses its output and enters it in the
 * indexes of history. No command waits for this work, and after a crash it is simply done again.
 */
export class Archivist {
  private readonly store: ArchiveStore;
  private readonly stopping = new AbortController();
  private turns: Promise<unknown> = Promise.resolve();
  private timer: Timer | undefined;

  constructor(
    private readonly services: Services,
    private readonly output: OutputStore,
  ) {
    this.store = new ArchiveStore(services.database);
    this.schedule(0);
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  noteFinished({ execution_id, output_bytes }: Execution): void {
    this.output.meter.note(execution_id, output_bytes);
    this.schedule(POLL_RETENTION_MS);
  }

  /** Runs `work` while no spool is being compressed or archived. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.turns.then(() => {
      this.signal.throwIfAborted();
      return work();
    });
    this.turns = turn.catch(() => {});
    return turn;
  }

  /** Archives everything whose time has come. */
  async catchUp(): Promise<void> {
    while (await this.inTurn(() => this.archiveBatch())) await nextTurn();
  }

  async dispose(): Promise<void> {
    this.stopping.abort();
    this.timer?.cancel();
    await this.turns;
  }

  private schedule(delayMs: number): void {
    if (this.signal.aborted) return;
    this.timer ??= this.services.clock.after(delayMs, () => void this.pass());
  }

  private async pass(): Promise<void> {
    const { clock, alerts } = this.services;
    try {
      await this.catchUp();
      alerts.clear(ALERT_ID);
      const finishedAt = this.store.earliestRecentFinish();
      this.timer = undefined;
      if (finishedAt === undefined) return;
      const wait = Math.min(finishedAt - clock.now(), 0) + POLL_RETENTION_MS;
      this.schedule(Math.max(MIN_PAUSE_MS, wait));
    } catch (error) {
      if (this.signal.aborted) return;
      const text = `Finished executions cannot be indexed (${messageOf(error)}). Nothing is lost, and Watchdeck keeps trying.`;
      alerts.raise({ id: ALERT_ID, severity: 'warning', text });
      this.timer = undefined;
      this.schedule(MINUTE_MS);
    }
  }

  /** Says whether there was anything to do. */
  private async archiveBatch(): Promise<boolean> {
    const due = this.store.due(this.services.clock.now() - POLL_RETENTION_MS, BATCH_SIZE);
    if (due.length === 0) return false;
    const entries: ArchiveEntry[] = [];
    for (const row of due) {
      // The raw file is as good a record, only larger.
      await this.output.compress(row.execution, this.signal).catch(() => {});
      this.signal.throwIfAborted();
      entries.push({ ...row, storedBytes: this.output.storedBytes(row.execution) });
    }
    this.store.add(entries);
    this.output.meter.recount(due.map(({ execution }) => execution.execution_id));
    return true;
  }
}
