import type { Session } from '@shared/session';
import type { Database } from './database';

/** Enough to look back over, while the window's first load stays small. */
const RECENTLY_CLOSED = 100;

interface Row {
  facts: string;
}

function toSession(row: Row): Session {
  return { ...(JSON.parse(row.facts) as Session), connected: false };
}

export class SessionStore {
  constructor(private readonly database: Database) {}

  insert(session: Session): void {
    this.database.run(
      'INSERT INTO sessions (id, workspace, facts) VALUES (?, ?, ?)',
      session.id,
      session.workspace,
      JSON.stringify(session),
    );
  }

  update(session: Session): void {
    this.database.run(
      'UPDATE sessions SET closed_at = ?, facts = ? WHERE id = ?',
      session.closed_at ?? null,
      JSON.stringify(session),
      session.id,
    );
  }

  find(id: string): Session | undefined {
    const row = this.database.get<Row>('SELECT facts FROM sessions WHERE id = ?', id);
    return row && toSession(row);
  }

  all(): Session[] {
    return this.database.all<Row>('SELECT facts FROM sessions ORDER BY rowid').map(toSession);
  }

  open(): Session[] {
    const sql = 'SELECT facts FROM sessions WHERE closed_at IS NULL ORDER BY rowid';
    return this.database.all<Row>(sql).map(toSession);
  }

  /** Runs of tasks are counted apart, so that a frequent task crowds out no conversation. */
  recentlyClosed(limit = RECENTLY_CLOSED): Session[] {
    const sql = `SELECT facts FROM sessions
                 WHERE (facts ->> 'task' IS NOT NULL) = ? AND closed_at IS NOT NULL
                 ORDER BY closed_at DESC LIMIT ?`;
    const latest = (isRun: number): Row[] => this.database.all<Row>(sql, isRun, limit);
    return [...latest(0), ...latest(1)].map(toSession);
  }

  remove(id: string): void {
    this.database.run('DELETE FROM sessions WHERE id = ?', id);
  }
}
