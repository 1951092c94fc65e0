import { statSync } from 'node:fs';
import { join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import Sqlite from 'better-sqlite3';

export interface StateLock {
  /** Takes a new lock where its file was deleted, and says so. Throws where another took it first. */
  renewIfDeleted(): boolean;
  release(): void;
}

/** Node has no file locks, but SQLite's are the kernel's, and end with the process however it dies. */
function takeLock(stateFolder: string): Sqlite.Database {
  const connection = new Sqlite(join(stateFolder, 'lock'), { timeout: 0 });
  try {
    connection.pragma('journal_mode = MEMORY');
    // Unlike EXCLUSIVE, this takes one lock in one step, so one of two racing starters always wins.
    connection.exec('BEGIN IMMEDIATE');
  } catch (error) {
    connection.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new WatchdeckError(
      'already_running',
      `Another Watchdeck already supervises ${stateFolder}. Use that one, or set WATCHDECK_HOME to run a second.`,
    );
  }
  return connection;
}

/** Makes this process the only supervisor of a state folder. */
export function lockState(stateFolder: string): StateLock {
  const inodeOfFile = (): bigint | undefined =>
    statSync(join(stateFolder, 'lock'), { bigint: true, throwIfNoEntry: false })?.ino;
  let connection = takeLock(stateFolder);
  let inode = inodeOfFile();
  return {
    renewIfDeleted(): boolean {
      if (inodeOfFile() === inode) return false;
      const renewed = takeLock(stateFolder);
      connection.close();
      connection = renewed;
      inode = inodeOfFile();
      return true;
    },
    release: () => connection.close(),
  };
}
