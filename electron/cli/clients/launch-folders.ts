import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Places } from '../../supervisor/base/runtime/places';
import { carryOver } from './overlay';

/** A client can outlive a launch that was killed, and still need its files. */
const KEEP_ABANDONED_MS = 7 * 24 * 60 * 60_000;

/** In a launch's folder: a confined client's /tmp, and its copies of the user's files. */
export const CONFINED_FOLDER = '.confined';

/** In the state folder, which no confined command can read or change. */
function parentFolder(places: Places): string {
  return join(places.state, 'launches');
}

export function launchFolder(places: Places, launchId: string): string {
  return join(parentFolder(places), `${process.pid}-${launchId}`);
}

/** Holds a confined client's sockets, whose paths must be short. */
export function relayFolder(places: Places, launchId: string): string {
  return join(places.runtime, launchId);
}

/** A confined client dies with its launch, so nothing needs these, and one holds a login. */
function removeConfinement(places: Places, name: string): void {
  const launchId = /^\d+-(\w+)$/.exec(name)?.[1];
  if (launchId === undefined) return;
  const folders = [
    relayFolder(places, launchId),
    join(parentFolder(places), name, CONFINED_FOLDER),
  ];
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function tidyAfterKilled(folder: string): void {
  const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  carryOver(folder);
  if (Date.now() - changedAt < KEEP_ABANDONED_MS) return;
  rmSync(folder, { recursive: true, force: true });
}

/** Gives the user what the clients of killed launches saved, and removes the rest in time. */
export function sweepLaunchFolders(places: Places): void {
  const parent = parentFolder(places);
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    if (isRunning(Number.parseInt(name, 10))) continue;
    const folder = join(parent, name);
    try {
      removeConfinement(places, name);
      tidyAfterKilled(folder);
    } catch (error) {
      console.error(`watchdeck: an earlier launch's files stay in ${folder}. ${messageOf(error)}`);
    }
  }
}
