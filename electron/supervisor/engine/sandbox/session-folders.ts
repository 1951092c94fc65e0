import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Places } from '../../base/runtime/places';

/** Short, because programs make Unix sockets in it and their paths hold about 100 bytes. */
export function tempFolderOf(places: Places, sessionId: string): string {
  return join(places.cache, 'tmp', sessionId);
}

export function makeTempFolder(places: Places, sessionId: string): string {
  const folder = tempFolderOf(places, sessionId);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

export function removeTempFolder(places: Places, sessionId: string): Promise<void> {
  return removeFolder(tempFolderOf(places, sessionId));
}

/** Removes a folder that commands have written. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(async () => {
    // Go, for one, leaves read-only folders.
    await promisify(execFile)('chmod', ['-R', 'u+rwx', folder]);
    await remove();
  });
}

/** A direct command keeps the host's caches, as a confined one may have tampered with its own. */
export function directEnvironment(
  env: Record<string, string>,
  temp: string,
): Record<string, string> {
  return { ...env, TMPDIR: temp };
}

export function confinedEnvironment(
  env: Record<string, string>,
  temp: string,
): Record<string, string> {
  const confined = directEnvironment(env, temp);
  for (const name of ['TMP', 'TEMP', 'XDG_RUNTIME_DIR']) {
    if (name in env) confined[name] = temp;
  }
  return confined;
}
