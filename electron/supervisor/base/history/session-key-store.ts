import type { Database } from './database';

/** What finds a session again: a folder, a client's conversation or a launch. */
export class SessionKeyStore {
  constructor(private readonly database: Database) {}

  set(key: string, sessionId: string): void {
    this.database.run('INSERT OR REPLACE INTO session_keys VALUES (?, ?)', key, sessionId);
  }

  sessionIdOf(key: string): string | undefined {
    const sql = 'SELECT session_id FROM session_keys WHERE key = ?';
    return this.database.get<{ session_id: string }>(sql, key)?.session_id;
  }

  /** Whether anything but a launch, which does not come twice, can find the session. */
  isResumable(sessionId: string): boolean {
    const sql = `SELECT 1 FROM session_keys WHERE session_id = ? AND key NOT LIKE 'launch:%'`;
    return this.database.get(sql, sessionId) !== undefined;
  }
}
