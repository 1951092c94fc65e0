import type { Caller } from '../runtime/caller';
import type { Database } from './database';

export interface Reminder extends Caller {
  id: string;
  dueAt: number;
  message: string;
  /** The job whose ending makes it pointless. */
  executionId: string | null;
}

export class ReminderStore {
  constructor(private readonly database: Database) {}

  insert(reminder: Reminder): void {
    this.database.run(
      `INSERT INTO reminders (id, session_id, owner, execution_id, due_at, message)
       VALUES (:id, :sessionId, :owner, :executionId, :dueAt, :message)`,
      reminder,
    );
  }

  nextDueAt(): number | undefined {
    const sql = 'SELECT min(due_at) AS dueAt FROM reminders';
    return this.database.get<{ dueAt: number | null }>(sql)?.dueAt ?? undefined;
  }

  /** Removes and gives those that are due, oldest first. */
  takeDue(now: number): Reminder[] {
    const due = this.database.all<Reminder>(
      `DELETE FROM reminders WHERE due_at <= ? RETURNING
       id, session_id AS sessionId, owner, execution_id AS executionId, due_at AS dueAt, message`,
      now,
    );
    return due.sort((one, other) => one.dueAt - other.dueAt);
  }

  countOwn({ sessionId, owner }: Caller): number {
    const sql =
      'SELECT count(*) AS count FROM reminders WHERE session_id = ? AND owner = ? AND execution_id IS NULL';
    return this.database.get<{ count: number }>(sql, sessionId, owner)?.count ?? 0;
  }

  removeOwn({ sessionId, owner }: Caller, id: string): boolean {
    const sql = 'DELETE FROM reminders WHERE id = ? AND session_id = ? AND owner = ?';
    return this.database.run(sql, id, sessionId, owner).changes > 0;
  }

  /** Also takes back a reminder that has been mailed and is still unread. */
  removeOfJob({ sessionId, owner }: Caller, executionId: string): void {
    this.database.run('DELETE FROM reminders WHERE execution_id = ?', executionId);
    this.database.run(
      `DELETE FROM notices WHERE session_id = ? AND owner = ? AND delivered_at IS NULL
       AND execution_id = ? AND facts ->> 'kind' = 'reminder'`,
      sessionId,
      owner,
      executionId,
    );
  }

  removeOfSession(sessionId: string): void {
    this.database.run('DELETE FROM reminders WHERE session_id = ?', sessionId);
  }
}
