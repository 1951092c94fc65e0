import type { Session } from '@shared/session';
import { ACTIONS_OF_ID, type ActionRecord } from './action-store';
import type { CheckpointDatabase } from './checkpoint-database';
import type { FileState, Transition } from './file-state';

export interface StoredChange extends Transition {
  id: number;
  actionId: string;
  doubt: string | undefined;
  notInGit: boolean;
}

export type SessionTotals = NonNullable<Session['changes']>;

export interface TurnTotals {
  id: string;
  at: number;
  files: number;
}

interface Row {
  id: number;
  action_id: string;
  path: string;
  before: string | null;
  after: string | null;
  doubt: string | null;
  not_in_git: number;
}

const JOINED = 'changes JOIN actions ON actions.id = action_id';
/** `0` follows `/`, so the range holds all that lies in the folder. */
const AT_OR_UNDER = "(path = :path OR (path > :path || '/' AND path < :path || '0'))";
const IS_NO_FOLDER = "coalesce(after, before) ->> 'type' != 'folder'";

function toChange(row: Row): StoredChange {
  const parse = (state: string | null): FileState | undefined =>
    state === null ? undefined : (JSON.parse(state) as FileState);
  return {
    id: row.id,
    actionId: row.action_id,
    path: row.path,
    before: parse(row.before),
    after: parse(row.after),
    doubt: row.doubt ?? undefined,
    notInGit: row.not_in_git === 1,
  };
}

/** Which action changed which path, in the order in which it happened. */
export class ChangeStore {
  constructor(private readonly database: CheckpointDatabase) {}

  add(actionId: string, { path, before, after }: Transition, doubt: string | undefined): void {
    const states = [before, after].map((state) => (state ? JSON.stringify(state) : null));
    const sql = `INSERT INTO changes (action_id, path, before, after, doubt, session)
      VALUES (?, ?, ?, ?, ?, (SELECT session_id FROM actions WHERE id = ?))`;
    this.database.statement(sql).run(actionId, path, ...states, doubt ?? null, actionId);
  }

  /** Of an action, a turn or a session, oldest first. */
  of(id: string): StoredChange[] {
    const sql = `SELECT changes.* FROM ${JOINED} WHERE ${ACTIONS_OF_ID} ORDER BY changes.id`;
    return this.database.statement<Row>(sql).all({ id }).map(toChange);
  }

  ofSessionFile(sessionId: string, path: string): StoredChange[] {
    const sql = 'SELECT * FROM changes WHERE path = ? AND session = ? ORDER BY id';
    return this.database.statement<Row>(sql).all(path, sessionId).map(toChange);
  }

  /** Newest first. An empty path stands for the whole workspace. */
  under(
    workspace: string,
    path: string,
    limit: number,
  ): { change: StoredChange; action: ActionRecord }[] {
    const sql = `SELECT changes.*, facts FROM ${JOINED} WHERE workspace = :workspace
      AND ${path === '' ? ":path = ''" : AT_OR_UNDER} AND (path = :path OR ${IS_NO_FOLDER})
      ORDER BY changes.id DESC LIMIT :limit`;
    return this.database
      .statement<Row & { facts: string }>(sql)
      .all({ workspace, path, limit })
      .map((row) => ({ change: toChange(row), action: JSON.parse(row.facts) as ActionRecord }));
  }

  workspaces(): string[] {
    return this.database.statement<string>('SELECT DISTINCT workspace FROM actions').pluck().all();
  }

  markNotInGit(id: number): void {
    this.database.statement('UPDATE changes SET not_in_git = 1 WHERE id = ?').run(id);
  }

  /** Newest first. */
  turnsOf(sessionId: string): TurnTotals[] {
    const sql = `SELECT turn_id AS id, min(at) AS at, count(DISTINCT path) AS files FROM ${JOINED}
      WHERE session_id = ? AND turn_id IS NOT NULL AND ${IS_NO_FOLDER}
      GROUP BY turn_id ORDER BY min(changes.id) DESC LIMIT 500`;
    return this.database.statement<TurnTotals>(sql).all(sessionId);
  }

  /** Without lines, the session has left the file as it found it. */
  setSessionFile(sessionId: string, path: string, lines?: [number, number]): void {
    const sql = lines
      ? 'INSERT OR REPLACE INTO session_files VALUES (?, ?, ?, ?)'
      : 'DELETE FROM session_files WHERE session_id = ? AND path = ?';
    this.database.statement(sql).run(sessionId, path, ...(lines ?? []));
  }

  sessionTotals(sessionId: string): SessionTotals {
    const sql = `SELECT count(*) AS files, total(added) AS added_lines,
      total(removed) AS removed_lines FROM session_files WHERE session_id = ?`;
    return this.database.statement(sql).get(sessionId) as SessionTotals;
  }
}
