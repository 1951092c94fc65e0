import type { Database } from './database';

/** The workspaces that have opted in to host cards. */
export class HostCardStore {
  constructor(private readonly database: Database) {}

  list(): string[] {
    return this.database
      .all<{ workspace: string }>('SELECT workspace FROM host_card_workspaces')
      .map((row) => row.workspace);
  }

  set(workspace: string, on: boolean): void {
    const sql = on
      ? 'INSERT OR IGNORE INTO host_card_workspaces VALUES (?)'
      : 'DELETE FROM host_card_workspaces WHERE workspace = ?';
    this.database.run(sql, workspace);
  }
}
