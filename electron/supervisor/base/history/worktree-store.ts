import type { Worktree } from '@shared/api/hosting';
import type { Database } from './database';

export class WorktreeStore {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  list(): Worktree[] {
    return this.database
      .all<{ facts: string }>('SELECT facts FROM worktrees ORDER BY rowid')
      .map((row) => JSON.parse(row.facts) as Worktree);
  }

  save(worktree: Worktree): void {
    const sql = 'INSERT OR REPLACE INTO worktrees VALUES (?, ?)';
    this.database.run(sql, worktree.path, JSON.stringify(worktree));
  }

  remove(path: string): void {
    this.database.run('DELETE FROM worktrees WHERE path = ?', path);
  }
}
