import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Alerts } from '../runtime/alerts';
import type { Clock } from '../runtime/clock';
import { Ballast } from './ballast';
import { Database } from './database';
import { examine } from './examination';
import { unusedPath } from './migrate';
import { describeSetAside, SET_ASIDE_PREFIX, setAsideFolders } from './set-aside';
import { unwritableAlert } from './unwritable-alert';

export const DATABASE_FILE = 'watchdeck.db';
/** Left by a supervisor that ran into damage, so that the next one reads the whole database. */
const SUSPICION_FILE = 'check-database';
const SPOOLS_FOLDER = 'spools';
/** The database goes last, so that a move which was cut short is taken up again. */
const HISTORY_FILES = [
  SPOOLS_FOLDER,
  `${DATABASE_FILE}-shm`,
  `${DATABASE_FILE}-wal`,
  DATABASE_FILE,
];

function setAside(stateFolder: string, now: number): void {
  const day = new Date(now).toISOString().slice(0, 'YYYY-MM-DD'.length);
  const folder = unusedPath(join(stateFolder, SET_ASIDE_PREFIX + day));
  mkdirSync(folder, { mode: 0o700 });
  for (const name of HISTORY_FILES) {
    if (existsSync(join(stateFolder, name)))
      renameSync(join(stateFolder, name), join(folder, name));
  }
}

/** SQLite takes an empty file for a new database, but a new one has no output beside it. */
function wasEmptied(stateFolder: string): boolean {
  const size = statSync(join(stateFolder, DATABASE_FILE), { throwIfNoEntry: false })?.size;
  return size === 0 && existsSync(join(stateFolder, SPOOLS_FOLDER));
}

function reportDamage(stateFolder: string, alerts: Alerts, cause: string): void {
  alerts.raise({
    id: 'database-damaged',
    severity: 'error',
    text: `${join(stateFolder, DATABASE_FILE)} is damaged (${cause}). Restart Watchdeck, which will set it aside and begin a new one.`,
  });
  try {
    writeFileSync(join(stateFolder, SUSPICION_FILE), '');
  } catch {
    // The next supervisor runs into the same damage, and tries again.
  }
}

/** Opens a state folder's database. A newer one is refused, and a damaged one is set aside. */
export function openStateDatabase(stateFolder: string, alerts: Alerts, clock: Clock): Database {
  const path = join(stateFolder, DATABASE_FILE);
  const suspicion = join(stateFolder, SUSPICION_FILE);
  const ballast = new Ballast(stateFolder);
  ballast.adjust();
  const isDamaged = wasEmptied(stateFolder) || examine(path, existsSync(suspicion)) !== undefined;
  if (isDamaged) setAside(stateFolder, clock.now());
  rmSync(suspicion, { force: true });
  for (const folder of setAsideFolders(stateFolder)) {
    alerts.raise({ id: `set-aside ${folder}`, severity: 'error', text: describeSetAside(folder) });
  }
  return Database.open(path, {
    willWrite: () => ballast.adjust(),
    foundDamage: (cause) => reportDamage(stateFolder, alerts, cause),
    lostWrite: (cause) => alerts.raise(unwritableAlert(cause)),
  });
}
