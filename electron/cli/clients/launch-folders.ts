import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Places } from '../../supervisor/base/runtime/places';
import { carryOver } from './overlay';

/** A client can outlive a launch that was killed, and still need its files. */
const KEEP_ABANDONED_MS = 7 * 24 * 60 * 60_000;

/** In the state folder, which no confined command can read or change. */
function parentFolder(places: Places): string {
  return join(places.state, 'launches');
}

export function launchFolder(places: Places, launchId: string): string {
  return join(parentFolder(places), `${process.pid}-${launchId}`);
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
      tidyAfterKilled(folder);
    } catch (error) {
      console.error(`watchdeck: an earlier launch's files stay in ${folder}. ${messageOf(error)}`);
    }
  }
}
