import type { Notice } from '@shared/notice';
import type { Caller } from '../runtime/caller';
import type { Database } from './database';

export interface NoticeDraft extends Omit<Notice, 'id'> {
  /** Whether it wakes an idle agent, or only rides along on a later result. */
  wakes: boolean;
  /** Output that follows the text, unless a poll has shown it since. */
  excerpt?: string;
}

export interface StoredNotice extends NoticeDraft {
  id: number;
}

export class NoticeStore {
  constructor(private readonly database: Database) {}

  /** Gives the new id, or undefined where the session has seen `key` before. */
  insert(to: Caller, draft: NoticeDraft, key: string | undefined): number | undefined {
    const { wakes, ...facts } = draft;
    const { changes, lastInsertRowid } = this.database.run(
      `INSERT INTO notices (session_id, owner, execution_id, wakes, key, facts)
       VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
      to.sessionId,
      to.owner,
      draft.execution_id ?? null,
      Number(wakes),
      key ?? null,
      JSON.stringify(facts),
    );
    return changes === 0 ? undefined : Number(lastInsertRowid);
  }

  /** Oldest first. */
  unread(to: Caller): StoredNotice[] {
    const rows = this.database.all<{ id: number; wakes: number; facts: string }>(
      `SELECT id, wakes, facts FROM notices
       WHERE session_id = ? AND owner = ? AND delivered_at IS NULL ORDER BY id`,
      to.sessionId,
      to.owner,
    );
    return rows.map((row) => ({
      ...(JSON.parse(row.facts) as NoticeDraft),
      id: row.id,
      wakes: row.wakes === 1,
    }));
  }

  /** True only the first time. */
  markAnnounced(id: number): boolean {
    const sql = 'UPDATE notices SET announced = 1 WHERE id = ? AND announced = 0';
    return this.database.run(sql, id).changes > 0;
  }

  markDelivered(id: number, at: number): void {
    this.database.run('UPDATE notices SET delivered_at = ? WHERE id = ?', at, id);
  }

  hasDeparted({ sessionId, owner }: Caller): boolean {
    const query = 'SELECT 1 FROM departed_agents WHERE session_id = ? AND owner = ?';
    return this.database.get(query, sessionId, owner) !== undefined;
  }

  setDeparted({ sessionId, owner }: Caller, hasDeparted: boolean): void {
    const statement = hasDeparted
      ? 'INSERT OR IGNORE INTO departed_agents (session_id, owner) VALUES (?, ?)'
      : 'DELETE FROM departed_agents WHERE session_id = ? AND owner = ?';
    this.database.run(statement, sessionId, owner);
  }

  quiet(to: Caller, executionId: string, dropsExcerpt: boolean): void {
    this.database.run(
      `UPDATE notices SET wakes = 0, facts = iif(?, json_remove(facts, '$.excerpt'), facts)
       WHERE session_id = ? AND owner = ? AND delivered_at IS NULL AND execution_id = ?`,
      Number(dropsExcerpt),
      to.sessionId,
      to.owner,
      executionId,
    );
  }
}
