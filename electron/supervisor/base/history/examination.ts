import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { MIB } from '@shared/limits';
import Sqlite from 'better-sqlite3';
import { isDamage } from './database';
import { formatOf, refuseNewer } from './migrate';
import { migrations } from './migrations';
import { APPLICATION_ID } from './migrations/001-initial';

const MAGIC = 'SQLite format 3\0';
const FORMAT_OFFSET = 60;
/** A larger database is read whole only on suspicion, so that start-up does not grow with history. */
const MAX_ALWAYS_CHECKED_BYTES = 4 * MIB;

/** Undefined where it is no SQLite file. */
function formatInHeader(path: string): number | undefined {
  const header = Buffer.alloc(FORMAT_OFFSET + 4);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  const isSqlite = header.toString('latin1', 0, MAGIC.length) === MAGIC;
  return isSqlite ? header.readInt32BE(FORMAT_OFFSET) : undefined;
}

function findFault(connection: Sqlite.Database, isThorough: boolean): string | undefined {
  const sql = `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
    AND NOT wr AND name NOT LIKE 'sqlite%'`;
  const tables = connection.prepare(sql).pluck().all() as string[];
  const isOurs = connection.pragma('application_id', { simple: true }) === APPLICATION_ID;
  if (!isOurs && tables.length > 0) return 'it is not a Watchdeck database';
  if (isThorough) {
    const verdict = connection.pragma('integrity_check(1)', { simple: true }) as string;
    return verdict === 'ok' ? undefined : verdict.split('\n').at(-1);
  }
  for (const table of tables) {
    const name = `"${table.replaceAll('"', '""')}"`;
    connection.prepare(`SELECT * FROM ${name} ORDER BY rowid DESC LIMIT 1`).get();
  }
  return undefined;
}

/** Says how a database is damaged, if it is, and refuses a newer one. It only reads. */
export function examine(path: string, isSuspect: boolean): string | undefined {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0) return undefined;
  const format = formatInHeader(path);
  if (format === undefined) return 'it is not a database';
  refuseNewer(path, format, migrations.length);
  const connection = new Sqlite(path, { readonly: true });
  try {
    // After a crash, the true format may be in the log and not yet in the header.
    refuseNewer(path, formatOf(connection), migrations.length);
    return findFault(connection, isSuspect || size <= MAX_ALWAYS_CHECKED_BYTES);
  } catch (error) {
    if (isDamage(error)) return error.message;
    throw error;
  } finally {
    connection.close();
  }
}
