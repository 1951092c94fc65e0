import type { Database } from './database';

type Flag = 'paused';

/** The operator's switches that must survive a restart. */
export class FlagStore {
  constructor(private readonly database: Database) {}

  isSet(flag: Flag): boolean {
    return this.database.get('SELECT 1 FROM flags WHERE name = ?', flag) !== undefined;
  }

  set(flag: Flag, on: boolean): void {
    const sql = on ? 'INSERT OR IGNORE INTO flags VALUES (?)' : 'DELETE FROM flags WHERE name = ?';
    this.database.run(sql, flag);
  }
}
