import type { Authority } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import type { Database } from './database';

export interface ExecutionRow {
  command: string;
  facts: string;
}

export function toExecution(row: ExecutionRow): Execution {
  return { ...(JSON.parse(row.facts) as Execution), command: row.command };
}

/** The command has its own column, which is written once, as it can be a megabyte long. */
function factsOf(execution: Execution): string {
  return JSON.stringify({ ...execution, command: undefined });
}

export class ExecutionStore {
  constructor(private readonly database: Database) {}

  insert(execution: Execution, eventId: number): void {
    this.database.run(
      `INSERT INTO executions (id, session_id, state, outcome, created_at, event_id, facts, command)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      execution.execution_id,
      execution.session_id,
      execution.state,
      execution.outcome ?? null,
      execution.created_at,
      eventId,
      factsOf(execution),
      execution.command,
    );
  }

  update(execution: Execution): void {
    this.database.run(
      'UPDATE executions SET state = ?, outcome = ?, facts = ? WHERE id = ?',
      execution.state,
      execution.outcome ?? null,
      factsOf(execution),
      execution.execution_id,
    );
  }

  has(id: string): boolean {
    return this.database.get('SELECT 1 FROM executions WHERE id = ?', id) !== undefined;
  }

  find(id: string): Execution | undefined {
    const sql = 'SELECT command, facts FROM executions WHERE id = ?';
    const row = this.database.get<ExecutionRow>(sql, id);
    return row && toExecution(row);
  }

  unfinished(): Execution[] {
    const sql = `SELECT command, facts FROM executions WHERE state != 'finished' ORDER BY position`;
    return this.database.all<ExecutionRow>(sql).map(toExecution);
  }

  eventId(id: string): number | undefined {
    const sql = 'SELECT event_id FROM executions WHERE id = ?';
    return this.database.get<{ event_id: number }>(sql, id)?.event_id;
  }

  readOffset(id: string): number {
    const sql = 'SELECT read_offset FROM executions WHERE id = ?';
    return this.database.get<{ read_offset: number }>(sql, id)?.read_offset ?? 0;
  }

  setReadOffset(id: string, offset: number): void {
    this.database.run('UPDATE executions SET read_offset = ? WHERE id = ?', offset, id);
  }

  setRetryKey(id: string, key: string): void {
    this.database.run('UPDATE executions SET retry_key = ? WHERE id = ?', key, id);
  }

  hasRetryKey(id: string): boolean {
    const sql = 'SELECT 1 FROM executions WHERE id = ? AND retry_key IS NOT NULL';
    return this.database.get(sql, id) !== undefined;
  }

  clearRetryKey(id: string): void {
    const sql = 'UPDATE executions SET retry_key = NULL WHERE id = ? AND retry_key IS NOT NULL';
    this.database.run(sql, id);
  }

  idByRetryKey(key: string): string | undefined {
    const sql = 'SELECT id FROM executions WHERE retry_key = ?';
    return this.database.get<{ id: string }>(sql, key)?.id;
  }

  setAuthority(id: string, authority: Authority): void {
    const sql = 'UPDATE executions SET authority = ? WHERE id = ?';
    this.database.run(sql, JSON.stringify(authority), id);
  }

  authority(id: string): Authority | undefined {
    const sql = 'SELECT authority FROM executions WHERE id = ?';
    const stored = this.database.get<{ authority: string | null }>(sql, id)?.authority;
    return stored ? (JSON.parse(stored) as Authority) : undefined;
  }
}
