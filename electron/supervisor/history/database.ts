import { WatchdeckError } from '@shared/errors';
import Sqlite from 'better-sqlite3';
import { migrations } from './migrations';

/** The SQLite connection, with prepared statements kept for reuse. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();
  private readonly runInTransaction: (work: () => unknown) => unknown;
  private committed: (() => void)[] = [];

  private constructor(private readonly connection: Sqlite.Database) {
    this.runInTransaction = connection.transaction((work: () => unknown) => work());
  }

  static open(path: string): Database {
    const connection = new Sqlite(path);
    try {
      migrate(connection, path);
    } catch (error) {
      connection.close();
      throw error;
    }
    return new Database(connection);
  }

  run(sql: string, ...parameters: unknown[]): Sqlite.RunResult {
    return this.prepare(sql).run(...parameters);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.prepare(sql).all(...parameters) as Row[];
  }

  /** All of `work` commits, or none of it. An inner transaction joins the outer one. */
  transaction<Result>(work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    let result: Result;
    try {
      result = this.runInTransaction(work) as Result;
    } catch (error) {
      this.committed = [];
      throw error;
    }
    for (const announce of this.committed.splice(0)) announce();
    return result;
  }

  /** For a write that the work can go on without, as on a full disk. Says whether it was stored. */
  attempt(work: () => unknown): boolean {
    try {
      this.transaction(work);
      return true;
    } catch (error) {
      if (error instanceof Sqlite.SqliteError) return false;
      throw error;
    }
  }

  /** Holds back an announcement until what it announces is stored. */
  afterCommit(announce: () => void): void {
    if (this.connection.inTransaction) this.committed.push(announce);
    else announce();
  }

  close(): void {
    this.connection.close();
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

function migrate(connection: Sqlite.Database, path: string): void {
  const format = connection.pragma('user_version', { simple: true }) as number;
  if (format > migrations.length) {
    throw new WatchdeckError(
      'newer_database',
      `${path} has storage format ${format}, and this Watchdeck reads up to ${migrations.length}. Upgrade Watchdeck.`,
    );
  }
  connection.pragma('journal_mode = WAL');
  // In WAL mode this survives any crash of the app; only a power cut can undo the last commits.
  connection.pragma('synchronous = NORMAL');
  connection.pragma('foreign_keys = ON');
  for (const [index, migration] of migrations.entries()) {
    if (index < format) continue;
    connection.transaction(() => {
      connection.exec(migration);
      connection.pragma(`user_version = ${index + 1}`);
    })();
  }
}
