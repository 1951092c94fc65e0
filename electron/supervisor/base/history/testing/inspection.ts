import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DATABASE_FILE } from '../state-database';

/** Reads a copy, so that the next supervisor finds the files exactly as they were left. */
export function inspectCopy<Result>(
  stateFolder: string,
  read: (connection: Sqlite.Database) => Result,
): Result {
  const folder = mkdtempSync(join(tmpdir(), 'wd-copy-'));
  for (const name of [DATABASE_FILE, `${DATABASE_FILE}-wal`]) {
    if (existsSync(join(stateFolder, name)))
      copyFileSync(join(stateFolder, name), join(folder, name));
  }
  const connection = new Sqlite(join(folder, DATABASE_FILE));
  try {
    return read(connection);
  } finally {
    connection.close();
    rmSync(folder, { recursive: true });
  }
}

/** Everything that is wrong with a database, by SQLite's checks and by the archive's own sums. */
export function faultsOf(stateFolder: string): string[] {
  const sql = `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
    UNION ALL SELECT 'a row of ' || "table" || ' has no parent' FROM pragma_foreign_key_check
    UNION ALL SELECT 'the total of output is wrong' FROM archived_output
      WHERE bytes != (SELECT total(stored_bytes) FROM executions)
    UNION ALL SELECT 'the periods are wrong'
      WHERE (SELECT total(executions) FROM all_periods) != (SELECT count(*) FROM executions)`;
  return inspectCopy(
    stateFolder,
    (connection) => connection.prepare(sql).pluck().all() as string[],
  );
}

export function schemaOf(connection: Sqlite.Database): unknown[] {
  return connection.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();
}

/** What these migrations make of an empty database. */
export function schemaAfter(migrations: readonly string[]): unknown[] {
  const connection = new Sqlite(':memory:');
  try {
    for (const migration of migrations) connection.exec(migration);
    return schemaOf(connection);
  } finally {
    connection.close();
  }
}
