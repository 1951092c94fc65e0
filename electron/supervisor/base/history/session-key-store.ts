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

  /** What follows `prefix` in the session's newest key that starts with it. */
  latestWithPrefix(sessionId: string, prefix: string): string | undefined {
    const sql = 'SELECT key FROM session_keys WHERE session_id = ? ORDER BY rowid DESC';
    const keys = this.database.all<{ key: string }>(sql, sessionId);
    return keys.find(({ key }) => key.startsWith(prefix))?.key.slice(prefix.length);
  }

  /** Whether anything but a launch, which does not come twice, can find the session. */
  isResumable(sessionId: string): boolean {
    const sql = `SELECT 1 FROM session_keys WHERE session_id = ? AND key NOT LIKE 'launch:%'`;
    return this.database.get(sql, sessionId) !== undefined;
  }
}
