import { ACTIVITY_PERIOD_MS, type HistoryFilter } from '@shared/api/history';
import type { Execution } from '@shared/execution';
import { MIB } from '@shared/limits';
import type { Database } from './database';
import { type ExecutionRow, toExecution } from './execution-store';
import { matchExpression, matchesFilter } from './search-terms';

/** A page ends early after this much reading, so that no filter stalls the supervisor or overfills a frame. */
const MAX_EXAMINED_ROWS = 2000;
const MAX_EXAMINED_CHARS = MIB;

export interface HistoryRow {
  position: number;
  execution: Execution;
  workspace: string;
  /** The task whose run its session is. */
  task?: string;
  /** The size of its spool on the disk, once it has been archived. */
  storedBytes: number | undefined;
}

export interface HistoryPage {
  rows: HistoryRow[];
  /** The `before` of the next page. Only where it is absent is there no more. */
  next: number | undefined;
}

export type Scope = 'all' | 'with_output';

/** From `first`, up to but not including `before`. */
interface Span {
  first: number;
  before: number;
}

const NEWEST_IN_SPAN =
  'position >= :first AND position < :before ORDER BY position DESC LIMIT :count';

export const HISTORY_SQL = {
  all: `SELECT position FROM executions WHERE ${NEWEST_IN_SPAN}`,
  recent: `SELECT position FROM executions INDEXED BY executions_recent
    WHERE stored_bytes IS NULL AND ${NEWEST_IN_SPAN}`,
  with_output: `SELECT position FROM executions INDEXED BY executions_with_output
    WHERE stored_bytes > 0 AND ${NEWEST_IN_SPAN}`,
  // FTS5 ignores a bound that is not an integer, and numbers are bound as reals.
  indexed: `SELECT rowid AS position FROM history_index WHERE history_index MATCH :match
    AND rowid >= CAST(:first AS INTEGER) AND rowid < CAST(:before AS INTEGER)
    ORDER BY rowid DESC LIMIT :count`,
  span: `SELECT min(first_position) AS first, max(last_position) AS last FROM all_periods
    WHERE start > :since - ${ACTIVITY_PERIOD_MS} AND start < :until`,
  row: `SELECT command, executions.facts, stored_bytes, workspace, sessions.facts ->> 'task' AS task
    FROM executions JOIN sessions ON sessions.id = session_id WHERE position = ?`,
};

export function historyRow(database: Database, position: number): HistoryRow {
  type Row = ExecutionRow & { stored_bytes: number | null; workspace: string; task: string | null };
  const row = database.get<Row>(HISTORY_SQL.row, position);
  if (row === undefined) throw new Error(`History has no execution at position ${position}.`);
  const { workspace, stored_bytes } = row;
  const storedBytes = stored_bytes ?? undefined;
  return {
    position,
    execution: toExecution(row),
    workspace,
    task: row.task ?? undefined,
    storedBytes,
  };
}

/** The positions that the filter's times can have. It holds even where the clock was set back. */
function spanOf(database: Database, filter: HistoryFilter, before: number): Span {
  const { since = 0, until = Number.MAX_SAFE_INTEGER } = filter;
  if (filter.since === undefined && filter.until === undefined) return { first: 0, before };
  type Row = { first: number | null; last: number | null };
  const row = database.get<Row>(HISTORY_SQL.span, { since, until });
  return { first: row?.first ?? 0, before: Math.min(before, (row?.last ?? -1) + 1) };
}

/** The newest positions that may match. Recent executions are in no index yet, so all of them may. */
function propose(
  database: Database,
  query: Span & { match: string; count: number },
  scope: Scope,
): number[] {
  const select = (sql: string): number[] =>
    database.all<{ position: number }>(sql, query).map((row) => row.position);
  if (query.match === '' && scope === 'all') return select(HISTORY_SQL.all);
  const archived = select(query.match === '' ? HISTORY_SQL.with_output : HISTORY_SQL.indexed);
  return [...select(HISTORY_SQL.recent), ...archived].sort((a, b) => b - a).slice(0, query.count);
}

function hasOutput({ state, output_bytes, output_removed }: Execution): boolean {
  // The size of a live execution's output is stored only with its ending.
  return !output_removed && (output_bytes > 0 || state !== 'finished');
}

/** Newest first. A page can be short, or even empty, before the last. */
export function listExecutions(
  database: Database,
  filter: HistoryFilter,
  { before = Number.MAX_SAFE_INTEGER, limit }: { before?: number; limit: number },
  scope: Scope = 'all',
): HistoryPage {
  const count = Math.min(limit, MAX_EXAMINED_ROWS) + 1;
  const query = { ...spanOf(database, filter, before), match: matchExpression(filter), count };
  const rows: HistoryRow[] = [];
  const examined = { rows: 0, chars: 0 };
  for (;;) {
    const positions = propose(database, query, scope);
    for (const position of positions) {
      const rest = { rows, next: query.before };
      if (rows.length >= limit || examined.rows >= MAX_EXAMINED_ROWS) return rest;
      const row = historyRow(database, position);
      examined.chars += row.execution.command.length;
      if (examined.rows > 0 && examined.chars > MAX_EXAMINED_CHARS) return rest;
      const isInScope = scope === 'all' || hasOutput(row.execution);
      const isOfTask = filter.task === undefined || filter.task === row.task;
      if (isInScope && isOfTask && matchesFilter(row.execution, row.workspace, filter))
        rows.push(row);
      examined.rows += 1;
      query.before = position;
    }
    if (positions.length < query.count) return { rows, next: undefined };
    query.count = Math.min(2 * query.count, MAX_EXAMINED_ROWS);
  }
}

/** Every match, a page at a time. The caller lets the event loop turn between pages. */
export function* scanHistory(
  database: Database,
  filter: HistoryFilter,
  limit: number,
  scope: Scope,
): Generator<HistoryRow[]> {
  let before: number | undefined;
  do {
    const page = listExecutions(database, filter, { before, limit }, scope);
    yield page.rows;
    before = page.next;
  } while (before !== undefined);
}
