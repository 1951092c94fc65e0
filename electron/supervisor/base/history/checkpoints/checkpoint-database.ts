import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';

const FORMAT = 1;

const SCHEMA = `
CREATE TABLE contents (hash TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;

CREATE TABLE workspaces (
  id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, used_at INTEGER NOT NULL
) STRICT;

-- Each workspace as it was last seen.
CREATE TABLE entries (
  workspace INTEGER NOT NULL, folder TEXT NOT NULL, name TEXT NOT NULL,
  state TEXT NOT NULL, inode TEXT, recheck INTEGER NOT NULL, left_out INTEGER NOT NULL,
  PRIMARY KEY (workspace, folder, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_by_inode ON entries (inode);
CREATE INDEX entries_left_out ON entries (workspace) WHERE left_out;

CREATE TABLE actions (
  id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL, turn_id TEXT, workspace TEXT NOT NULL,
  at INTEGER NOT NULL, is_open INTEGER NOT NULL, facts TEXT NOT NULL, journal TEXT
) STRICT;
CREATE INDEX actions_by_session ON actions (session_id);
CREATE INDEX actions_by_turn ON actions (turn_id) WHERE turn_id IS NOT NULL;
CREATE INDEX actions_open ON actions (workspace) WHERE is_open;

CREATE TABLE changes (
  id INTEGER PRIMARY KEY, action_id TEXT NOT NULL REFERENCES actions (id) ON DELETE CASCADE,
  path TEXT NOT NULL, before TEXT, after TEXT, doubt TEXT, not_in_git INTEGER NOT NULL DEFAULT 0,
  -- The action's session, for the index: every worktree has a file of the same name.
  session TEXT NOT NULL
) STRICT;
CREATE INDEX changes_by_action ON changes (action_id);
CREATE INDEX changes_by_path ON changes (path, session);

-- What a session's changes to each file come to, so that its totals need no new diffs.
CREATE TABLE session_files (
  session_id TEXT NOT NULL, path TEXT NOT NULL, added INTEGER NOT NULL, removed INTEGER NOT NULL,
  PRIMARY KEY (session_id, path)
) STRICT, WITHOUT ROWID;

PRAGMA user_version = ${FORMAT};
`;

export function isDamagedStore(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

/** The checkpoints' own database, apart from history so that its size and its faults stay apart. */
export class CheckpointDatabase {
  readonly transaction: <Result>(work: () => Result) => Result;
  private readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const connection = new Sqlite(path);
    this.connection = connection;
    this.transaction = connection.transaction((work: () => unknown) =>
      work(),
    ) as typeof this.transaction;
    try {
      const format = Number(connection.pragma('user_version', { simple: true }));
      if (format > FORMAT) throw new Error(`${path} was written by a newer Watchdeck`);
      // One process has it, so there is no need to lock it for each statement.
      connection.pragma('locking_mode = EXCLUSIVE');
      if (format === 0) connection.pragma('auto_vacuum = INCREMENTAL');
      connection.pragma('journal_mode = WAL');
      connection.pragma('checkpoint_fullfsync = ON');
      connection.pragma('synchronous = NORMAL');
      connection.pragma('wal_autocheckpoint = 8000');
      connection.pragma('journal_size_limit = 33554432');
      connection.pragma('foreign_keys = ON');
      if (format === 0) this.transaction(() => connection.exec(SCHEMA));
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  statement<Row = unknown>(sql: string): Sqlite.Statement<unknown[], Row> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  usedBytes(): number {
    const sql = `SELECT (page_count - freelist_count) * page_size
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return this.statement<number>(sql).pluck().get() ?? 0;
  }

  /** Makes all that is committed survive a power cut. */
  flush(): void {
    this.connection.pragma('wal_checkpoint(TRUNCATE)');
  }

  shrink(): void {
    this.connection.exec('PRAGMA incremental_vacuum');
    this.flush();
  }

  /** Undoes all that `work` wrote, and gives its result. */
  tryOut<Result>(work: () => Result): Result {
    this.connection.exec('BEGIN');
    try {
      return work();
    } finally {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
    }
  }

  close(): void {
    this.connection.close();
  }
}
