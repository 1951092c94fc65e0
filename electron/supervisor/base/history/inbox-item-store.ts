import type { InboxItem } from '@shared/inbox';
import type { Database } from './database';

export class InboxItemStore {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  list(): InboxItem[] {
    return this.database
      .all<{ facts: string }>('SELECT facts FROM inbox_items ORDER BY rowid')
      .map((row) => JSON.parse(row.facts) as InboxItem);
  }

  save(item: InboxItem): void {
    const sql =
      'INSERT INTO inbox_items VALUES (?, ?) ON CONFLICT DO UPDATE SET facts = excluded.facts';
    this.database.run(sql, item.id, JSON.stringify(item));
  }

  remove(id: string): void {
    this.database.run('DELETE FROM inbox_items WHERE id = ?', id);
  }
}
