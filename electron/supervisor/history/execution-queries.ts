import type { ParsedInputOf } from '@shared/api/operator-api';
import type { Execution } from '@shared/execution';
import type { Database } from './database';
import { type ExecutionRow, toExecution } from './execution-store';

/** Each word is quoted, so that no typed text is taken for FTS syntax. */
function matchExpression(search: string): string {
  const words = search.split(/\s+/).filter((word) => word !== '');
  return words.map((word) => `"${word.replaceAll('"', '""')}"*`).join(' ');
}

/** Newest first. */
export function listExecutions(
  database: Database,
  filter: ParsedInputOf<'history.list'>,
): Execution[] {
  const conditions = ['TRUE'];
  const parameters: unknown[] = [];
  if (filter.session_id !== undefined) {
    conditions.push('session_id = ?');
    parameters.push(filter.session_id);
  }
  if (filter.search?.trim()) {
    conditions.push('position IN (SELECT rowid FROM command_index WHERE command_index MATCH ?)');
    parameters.push(matchExpression(filter.search));
  }
  const sql = `SELECT command, facts FROM executions
    WHERE ${conditions.join(' AND ')} ORDER BY position DESC LIMIT ?`;
  return database.all<ExecutionRow>(sql, ...parameters, filter.limit).map(toExecution);
}
