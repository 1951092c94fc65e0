import { existsSync, renameSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { log } from '../runtime/log';
import { formatOf, migrate, refuseNewer } from './migrate';
import { migrations } from './migrations';

/** Queries block the supervisor's one thread, and a pause this long shows in the window. */
const SLOW_QUERY_MS = 100;
/** The disk or the file prevents a write, as opposed to a mistake in the query. */
const STORAGE_FAULT = /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY|CORRUPT|NOTADB)/;

export interface DatabaseWatcher {
  willWrite(): void;
  foundDamage(cause: string): void;
  /** For a fault other than damage and a full disk, which have alerts of their own. */
  lostWrite(cause: Error): void;
}

export function isDamage(error: unknown): error is Error {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

/** These reach agents and operators, to whom SQLite's own words suggest nothing to do. */
function withAdvice(error: unknown): unknown {
  if (isDamage(error)) {
    error.message = "Watchdeck's database is damaged; the next start sets it aside";
  } else if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_FULL') {
    error.message = 'the disk is full; the operator can free space with "watchdeck cleanup"';
  }
  return error;
}

function connect(path: string): Sqlite.Database {
  const connection = new Sqlite(path);
  try {
    const format = formatOf(connection);
    refuseNewer(path, format, migrations.length);
    // Only a file with nothing in it yet can be given the means to shrink.
    if (format === 0) connection.pragma('auto_vacuum = INCREMENTAL');
    connection.pragma('journal_mode = WAL');
    // In WAL mode this survives any crash of the app; only a power cut can undo the last commits.
    connection.pragma('synchronous = NORMAL');
    // On macOS a plain fsync leaves the data in the drive's cache.
    connection.pragma('checkpoint_fullfsync = ON');
    connection.pragma('foreign_keys = ON');
    connection.pragma('secure_delete = FAST');
    migrate(connection, migrations);
  } catch (error) {
    connection.close();
    throw error;
  }
  return connection;
}

/** The SQLite connection, with prepared statements kept for reuse. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();
  private runInTransaction: (work: () => unknown) => unknown;
  private committed: (() => void)[] = [];

  private constructor(
    private connection: Sqlite.Database,
    private readonly watcher: DatabaseWatcher | undefined,
  ) {
    this.runInTransaction = connection.transaction((work: () => unknown) => work());
  }

  static open(path: string, watcher?: DatabaseWatcher): Database {
    return new Database(connect(path), watcher);
  }

  /** Writes its file again where that was deleted, from the connection that still has it open. */
  restoreIfDeleted(): boolean {
    const path = this.connection.name;
    if (existsSync(path)) return false;
    const draft = `${path}.restored`;
    rmSync(draft, { force: true });
    this.connection.prepare('VACUUM INTO ?').run(draft);
    this.connection.close();
    // A log that outlived the old file does not fit the new one.
    for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
    renameSync(draft, path);
    this.statements.clear();
    this.connection = connect(path);
    this.runInTransaction = this.connection.transaction((work: () => unknown) => work());
    return true;
  }

  run(sql: string, ...parameters: unknown[]): Sqlite.RunResult {
    if (!this.connection.inTransaction) this.watcher?.willWrite();
    return this.watched(sql, () => this.prepare(sql).run(...parameters));
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.watched(sql, () => this.prepare(sql).get(...parameters)) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.watched(sql, () => this.prepare(sql).all(...parameters)) as Row[];
  }

  /** All of `work` commits, or none of it. An inner transaction joins the outer one. */
  transaction<Result>(work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    this.watcher?.willWrite();
    let result: Result;
    try {
      result = this.runInTransaction(work) as Result;
    } catch (error) {
      this.committed = [];
      throw withAdvice(error);
    }
    for (const announce of this.committed.splice(0)) announce();
    return result;
  }

  /**
   * For a write that the work can go on without, so that commands can be read and stopped on a full
   * or failing disk. Says whether it was stored. A storage fault is logged and shown to the
   * operator, and a bug is thrown.
   */
  attempt(work: () => unknown): boolean {
    try {
      this.transaction(work);
      return true;
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError && STORAGE_FAULT.test(error.code))) throw error;
      log.warn('A write was left out.', error);
      const isFull = error.code === 'SQLITE_FULL';
      if (!isFull && !isDamage(error)) this.watcher?.lostWrite(error);
      return false;
    }
  }

  /** Holds back an announcement until what it announces is stored. */
  afterCommit(announce: () => void): void {
    if (this.connection.inTransaction) this.committed.push(announce);
    else announce();
  }

  /** Gives unused pages back to the disk, and with them what is left of removed text. */
  shrink(): void {
    this.attempt(() => this.connection.exec('PRAGMA incremental_vacuum'));
  }

  /** Empties the log, which holds earlier versions of pages. A reader from outside can prevent it. */
  emptyLog(): void {
    const patience = this.connection.pragma('busy_timeout', { simple: true });
    this.connection.pragma('busy_timeout = 0');
    try {
      this.get('PRAGMA wal_checkpoint(TRUNCATE)');
    } finally {
      this.connection.pragma(`busy_timeout = ${patience}`);
    }
  }

  sizeBytes(): number {
    const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
    return this.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  close(): void {
    this.connection.close();
  }

  private watched<Result>(sql: string, query: () => Result): Result {
    const began = performance.now();
    try {
      return query();
    } catch (error) {
      if (isDamage(error)) this.watcher?.foundDamage(error.message);
      throw withAdvice(error);
    } finally {
      const ms = Math.round(performance.now() - began);
      // Parameters are left out, as they hold commands and their output.
      if (ms >= SLOW_QUERY_MS) log.warn(`A query took ${ms} ms: ${sql}`);
    }
  }

  private prepare(sql: string): Sqlite.Statement {
    let statement = this.statements.get(sql);
    if (statement === undefined) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}
