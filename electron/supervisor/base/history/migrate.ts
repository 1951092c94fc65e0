import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, WatchdeckError } from '@shared/errors';
import Sqlite from 'better-sqlite3';

export function formatOf(connection: Sqlite.Database): number {
  return connection.pragma('user_version', { simple: true }) as number;
}

export function refuseNewer(path: string, format: number, latest: number): void {
  if (format <= latest) return;
  throw new WatchdeckError(
    'newer_database',
    `${path} has storage format ${format}, and this Watchdeck reads up to ${latest}. It was left as it is. Upgrade Watchdeck.`,
  );
}

/** `path`, or the first of `path-2`, `path-3` and so on that is free. */
export function unusedPath(path: string, extension = ''): string {
  let candidate = path + extension;
  for (let number = 2; existsSync(candidate); number += 1) {
    candidate = `${path}-${number}${extension}`;
  }
  return candidate;
}

/** Format 1 kept passwords in them. A session with none gets the login shell's. */
function dropPlainEnvironments(backup: string): void {
  const copy = new Sqlite(backup);
  try {
    copy.pragma('secure_delete = ON');
    const hasColumn = copy
      .prepare("SELECT 1 FROM pragma_table_info('sessions') WHERE name = 'environment'")
      .get();
    if (hasColumn) copy.exec("UPDATE sessions SET environment = NULL WHERE environment LIKE '{%'");
  } finally {
    copy.close();
  }
}

function backUp(connection: Sqlite.Database, format: number): string {
  const folder = join(dirname(connection.name), 'backups');
  const path = unusedPath(join(folder, `format-${format}`), '.db');
  const draft = join(folder, 'draft');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmSync(draft, { force: true });
    connection.prepare('VACUUM INTO ?').run(draft);
    chmodSync(draft, 0o600);
    dropPlainEnvironments(draft);
    renameSync(draft, path);
    return path;
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    const message = `${connection.name} needs an upgrade, but its backup could not be written to ${folder} (${messageOf(error)}). It was left as it is. Mend that, and start Watchdeck again.`;
    throw new WatchdeckError('backup_failed', message);
  }
}

/** Brings a database up to the last of `migrations`. Each is one transaction, after a backup. */
export function migrate(connection: Sqlite.Database, migrations: readonly string[]): void {
  const found = formatOf(connection);
  for (const [format, migration] of migrations.entries()) {
    if (format < found) continue;
    const backup = found === 0 ? undefined : backUp(connection, format);
    try {
      connection.transaction(() => {
        connection.exec(migration);
        connection.pragma(`user_version = ${format + 1}`);
      })();
    } catch (error) {
      if (backup === undefined) throw error;
      const message = `${connection.name} could not be upgraded to storage format ${format + 1} (${messageOf(error)}). It still has format ${format}, and so has its backup, ${backup}.`;
      throw new WatchdeckError('migration_failed', message);
    }
  }
}
