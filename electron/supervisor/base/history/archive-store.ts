import { ACTIVITY_PERIOD_MS, type Period } from '@shared/api/history';
import type { Database } from './database';
import { type HistoryRow, historyRow } from './execution-queries';
import { termsOf } from './search-terms';

export interface ArchiveEntry extends HistoryRow {
  storedBytes: number;
}

const REMOVED_RESULT = '[A clean-up removed this result.]';
const RECENT = 'executions INDEXED BY executions_recent WHERE stored_bytes IS NULL';

/** An execution is recent until the archivist has entered it in the indexes and totals kept here. */
export class ArchiveStore {
  constructor(private readonly database: Database) {}

  /** Recent executions that finished by this time, oldest first. */
  due(finishedBy: number, limit: number): HistoryRow[] {
    const sql = `SELECT position FROM ${RECENT} AND state = 'finished'
      AND facts ->> 'finished_at' <= ? ORDER BY position LIMIT ?`;
    const rows = this.database.all<{ position: number }>(sql, finishedBy, limit);
    return rows.map(({ position }) => historyRow(this.database, position));
  }

  earliestRecentFinish(): number | undefined {
    const sql = `SELECT min(facts ->> 'finished_at') AS at FROM ${RECENT} AND state = 'finished'`;
    return this.database.get<{ at: number | null }>(sql)?.at ?? undefined;
  }

  recentSizes(): { id: string; bytes: number }[] {
    return this.database.all(`SELECT id, facts ->> 'output_bytes' AS bytes FROM ${RECENT}
      AND facts ->> 'output_bytes' > 0 AND facts ->> 'output_removed' IS NULL`);
  }

  add(entries: readonly ArchiveEntry[]): void {
    const { database } = this;
    database.transaction(() => {
      for (const entry of entries) this.enter(entry);
      this.addToTotal(entries.reduce((sum, entry) => sum + entry.storedBytes, 0));
      // Last and together, because any other statement makes FTS5 write out what it has gathered.
      for (const { position, execution, workspace } of entries) {
        const sql = 'INSERT INTO history_index (rowid, terms) VALUES (CAST(? AS INTEGER), ?)';
        database.run(sql, position, termsOf(execution, workspace));
      }
    });
  }

  /** Tool results go too, as they quote the output, and older ones hold copies of it. */
  markRemoved(ids: readonly string[]): void {
    const { database } = this;
    database.transaction(() => {
      for (const id of ids) {
        const sizeSql = 'SELECT stored_bytes AS bytes FROM executions WHERE id = ?';
        this.addToTotal(-(database.get<{ bytes: number | null }>(sizeSql, id)?.bytes ?? 0));
        database.run(
          `UPDATE executions SET facts = json_set(facts, '$.output_removed', json('true')),
             stored_bytes = iif(stored_bytes IS NULL, NULL, 0) WHERE id = ?`,
          id,
        );
        database.run(
          'UPDATE tool_records SET result = ?, quotes = NULL WHERE execution_id = ?',
          REMOVED_RESULT,
          id,
        );
      }
    });
  }

  /** The size on the disk of all archived spools. */
  storedBytes(): number {
    return this.database.get<{ bytes: number }>('SELECT bytes FROM archived_output')?.bytes ?? 0;
  }

  /** The quarter hours in which anything was asked for, oldest first. */
  periods(since: number, until: number): Period[] {
    return this.database.all(
      `SELECT start, sum(executions) AS executions, sum(failures) AS failures FROM all_periods
       WHERE start >= ? AND start < ? GROUP BY start ORDER BY start`,
      since,
      until,
    );
  }

  private enter({ position, execution, storedBytes }: ArchiveEntry): void {
    const { created_at, outcome } = execution;
    const sql = 'UPDATE executions SET stored_bytes = ? WHERE position = ?';
    this.database.run(sql, storedBytes, position);
    this.database.run(
      `INSERT INTO periods VALUES (:start, :position, :position, 1, :failed)
       ON CONFLICT DO UPDATE SET
         first_position = min(first_position, :position), last_position = max(last_position, :position),
         executions = executions + 1, failures = failures + :failed`,
      {
        start: created_at - (created_at % ACTIVITY_PERIOD_MS),
        position,
        failed: Number(outcome === 'failure'),
      },
    );
  }

  private addToTotal(bytes: number): void {
    this.database.run('UPDATE archived_output SET bytes = bytes + ?', bytes);
  }
}
