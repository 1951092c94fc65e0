import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CleanupReport, CleanupSelection } from '@shared/api/storage';
import type { TurnRecord } from '@shared/audit/turn-records';
import { DAY_MS, HOUR_MS } from '@shared/display/quantities';
import { messageOf } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ArchiveStore } from '../../base/history/archive-store';
import { type HistoryRow, scanHistory } from '../../base/history/execution-queries';
import { SessionStore } from '../../base/history/session-store';
import type { OutputStore } from '../../base/output/output-store';
import type { Timer } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import type { Archivist } from './archivist';
import { cleanTurnTexts } from './turn-texts';

const BATCH_SIZE = 200;
const MAX_REPORTED_SESSIONS = 100;
const ALERT_ID = 'retention-failed';

type Share = CleanupReport['sessions'][number];

/** The names in a session's folder, by the execution whose id each starts with. */
async function listFiles(folder: string): Promise<Map<string, string[]>> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw error;
  });
  const files = new Map<string, string[]>();
  for (const name of names) {
    const [id = name] = name.split('.');
    files.set(id, [...(files.get(id) ?? []), name]);
  }
  return files;
}

/** Removes the output of finished executions, on the operator's word. Their records stay. */
export class Cleaner {
  /** Gives a turn's row as it was, once its text has been removed. */
  readonly removedTurnText = new Emitter<TurnRecord>();
  private readonly store: ArchiveStore;
  private readonly sessions: SessionStore;
  private readonly stopFollowingConfig: () => void;
  private timer: Timer | undefined;

  constructor(
    private readonly services: Services,
    private readonly output: OutputStore,
    private readonly archivist: Archivist,
  ) {
    this.store = new ArchiveStore(services.database);
    this.sessions = new SessionStore(services.database);
    // Not at once: an editor that saves by itself passes through 9 days on the way to 90.
    this.stopFollowingConfig = services.config.changed.on(() => this.scheduleRetention(HOUR_MS));
    this.scheduleRetention(0);
  }

  /** A dry run changes nothing, and reports what the same selection would remove. */
  async clean(
    selection: CleanupSelection,
    dryRun: boolean,
    signal = this.archivist.signal,
  ): Promise<CleanupReport> {
    const { finished_before, ...scope } = selection;
    const filter = { ...scope, until: Math.min(scope.until ?? finished_before, finished_before) };
    const isSelected = ({ execution }: HistoryRow): boolean =>
      (execution.finished_at ?? finished_before) < finished_before;
    const shares = new Map<string, Share>();
    for (const found of scanHistory(this.services.database, filter, BATCH_SIZE, 'with_output')) {
      const rows = found.filter(isSelected);
      for (const row of rows) this.count(shares, row);
      if (!dryRun && rows.length > 0) await this.archivist.inTurn(() => this.remove(rows));
      await nextTurn();
      signal.throwIfAborted();
    }
    if (!dryRun && shares.size > 0) this.services.database.emptyLog();
    const turnRows = await cleanTurnTexts(
      this.services.database,
      selection,
      dryRun,
      signal,
      this.removedTurnText,
    );
    const sessions = [...shares.values()].sort((a, b) => b.bytes - a.bytes);
    return {
      dry_run: dryRun,
      ...(turnRows > 0 && { turn_rows: turnRows }),
      executions: sessions.reduce((sum, share) => sum + share.executions, 0),
      bytes: sessions.reduce((sum, share) => sum + share.bytes, 0),
      sessions: sessions.slice(0, MAX_REPORTED_SESSIONS),
    };
  }

  dispose(): void {
    this.stopFollowingConfig();
    this.timer?.cancel();
  }

  private count(shares: Map<string, Share>, { execution, storedBytes }: HistoryRow): void {
    const { session_id } = execution;
    const share = shares.get(session_id) ?? {
      session_id,
      name: this.sessions.find(session_id)?.name ?? session_id,
      executions: 0,
      bytes: 0,
    };
    share.executions += 1;
    share.bytes += storedBytes ?? this.output.storedBytes(execution);
    shares.set(session_id, share);
  }

  /** Files go first, because on a full disk only that makes room to write down that they went. */
  private async remove(rows: HistoryRow[]): Promise<void> {
    const executions = rows.map((row) => row.execution);
    await this.deleteFiles(executions);
    await this.deleteEmptyFolders(executions);
    const ids = executions.map((execution) => execution.execution_id);
    this.store.markRemoved(ids);
    this.services.database.shrink();
    this.output.meter.recount(ids);
    for (const execution of executions) {
      const removed = { ...execution, output_removed: true };
      this.services.bus.publish({ type: 'execution', execution: removed });
    }
  }

  private async deleteFiles(executions: Execution[]): Promise<void> {
    const listings = new Map<string, Map<string, string[]>>();
    for (const execution of executions) {
      const folder = dirname(this.output.rawPath(execution));
      const listing = listings.get(folder) ?? (await listFiles(folder));
      listings.set(folder, listing);
      for (const name of listing.get(execution.execution_id) ?? []) {
        await rm(join(folder, name), { force: true, recursive: true });
      }
    }
  }

  /** Each run of a task leaves one. An open session's stays, as it may be about to get a file. */
  private async deleteEmptyFolders(executions: Execution[]): Promise<void> {
    for (const id of new Set(executions.map(({ session_id }) => session_id))) {
      if (this.sessions.find(id)?.closed_at === undefined) continue;
      // It fails where the folder still holds something.
      await rmdir(join(this.output.folder, id)).catch(() => {});
    }
  }

  private scheduleRetention(delayMs: number): void {
    const { clock, config } = this.services;
    const days = config.current.retention_days;
    this.timer?.cancel();
    if (days === undefined || this.archivist.signal.aborted) return;
    this.timer = clock.after(delayMs, () => void this.applyRetention(days));
  }

  private async applyRetention(days: number): Promise<void> {
    const { clock, alerts } = this.services;
    try {
      await this.clean({ finished_before: clock.now() - days * DAY_MS }, false);
      alerts.clear(ALERT_ID);
    } catch (error) {
      const text = `Output older than retention_days could not be removed (${messageOf(error)}).`;
      alerts.raise({ id: ALERT_ID, severity: 'warning', text });
    }
    this.scheduleRetention(HOUR_MS);
  }
}
