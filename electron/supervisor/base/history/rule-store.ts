import type { Rule } from '@shared/rule';
import type { Database } from './database';

/** The rules that people added or had remembered, and when any rule was last used. */
export class RuleStore {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  list(): Rule[] {
    return this.database
      .all<{ facts: string }>('SELECT facts FROM rules ORDER BY position')
      .map((row) => JSON.parse(row.facts) as Rule);
  }

  insert(rules: readonly Rule[]): void {
    this.database.transaction(() => {
      for (const rule of rules) {
        this.database.run(
          'INSERT INTO rules (id, facts) VALUES (?, ?)',
          rule.id,
          JSON.stringify(rule),
        );
      }
    });
  }

  remove(ids: readonly string[]): void {
    this.database.transaction(() => {
      for (const id of ids) {
        this.database.run('DELETE FROM rules WHERE id = ?', id);
        this.database.run('DELETE FROM rule_uses WHERE rule_id = ?', id);
      }
    });
  }

  lastUses(): Map<string, number> {
    const rows = this.database.all<{ rule_id: string; at: number }>('SELECT * FROM rule_uses');
    return new Map(rows.map((row) => [row.rule_id, row.at]));
  }

  recordUse(id: string, at: number): void {
    this.database.run('INSERT OR REPLACE INTO rule_uses (rule_id, at) VALUES (?, ?)', id, at);
  }
}
