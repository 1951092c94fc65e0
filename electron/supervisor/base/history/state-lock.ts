import { join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import Sqlite from 'better-sqlite3';

export interface StateLock {
  release(): void;
}

/**
 * Makes this process the only supervisor of a state folder. Node has no file locks, but SQLite's
 * are the kernel's, and so end with the process however it dies.
 */
export function lockState(stateFolder: string): StateLock {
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
  return { release: () => connection.close() };
}
