import type { Decision } from '@shared/approval';
import type { Database } from './database';

/** The audit trail: who or what allowed, denied or asked about each action. */
export class DecisionStore {
  constructor(private readonly database: Database) {}

  add(sessionId: string, decision: Decision): void {
    const sql = 'INSERT INTO decisions (session_id, execution_id, facts) VALUES (?, ?, ?)';
    this.database.run(sql, sessionId, decision.execution_id ?? null, JSON.stringify(decision));
  }

  /** Oldest first. */
  ofExecution(id: string): Decision[] {
    const sql = 'SELECT facts FROM decisions WHERE execution_id = ? ORDER BY id';
    const rows = this.database.all<{ facts: string }>(sql, id);
    return rows.map((row) => JSON.parse(row.facts) as Decision);
  }
}
