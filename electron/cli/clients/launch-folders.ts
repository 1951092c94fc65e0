import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../supervisor/runtime/places';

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

/** Removes what launches that were killed have left behind. */
export function sweepLaunchFolders(places: Places): void {
  const parent = parentFolder(places);
  for (const name of existsSync(parent) ? readdirSync(parent) : []) {
    const folder = join(parent, name);
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt < KEEP_ABANDONED_MS || isRunning(Number.parseInt(name, 10)))
      continue;
    rmSync(folder, { recursive: true, force: true });
  }
}
