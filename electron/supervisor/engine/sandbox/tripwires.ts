import { chmodSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { randomId } from '../../base/runtime/ids';
import { riskyPartsOf } from './inert-folders';
import { entryAt, pathsBetween } from './real-path';

/**
 * A protected name in a writable folder that no mount can cover: it is missing, and a mount point
 * would create it on the host, or it is a link. It is checked after the command instead.
 */
export const tripwireSchema = z.object({
  path: z.string(),
  /** The writable folder that it lies in. */
  root: z.string(),
  /** What it pointed to, if it was a link. */
  link_target: z.string().optional(),
});
export type Tripwire = z.infer<typeof tripwireSchema>;

/** A command could otherwise hide a name from this check, or pin it, with `chmod`. */
function restoreAccess(folder: string): void {
  const stats = entryAt(folder);
  if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700 && stats.uid === process.getuid?.()) {
    chmodSync(folder, stats.mode | 0o700);
  }
}

function intruders({ path, root, link_target: linkTarget }: Tripwire): string[] {
  // Never through a link, or a command could have any file on the host moved.
  for (const folder of [root, ...pathsBetween(root, path)]) {
    const stats = entryAt(folder);
    if (!stats) return [];
    if (stats.isSymbolicLink()) return [folder];
    if (!(stats.mode & 0o100)) restoreAccess(folder);
  }
  const stats = entryAt(path);
  if (!stats || (stats.isSymbolicLink() && readlinkSync(path) === linkTarget)) return [];
  if (linkTarget || !stats.isDirectory()) return [path];
  restoreAccess(path);
  return riskyPartsOf(path);
}

function moveAside(path: string): string {
  const aside = `${path}.quarantined-${randomId(6)}`;
  restoreAccess(dirname(path));
  renameSync(path, aside);
  return `${path} is a protected name, and appeared while a confined command ran. It was moved to ${aside}.`;
}

/** Moves aside whatever took a protected name, and says what it did. Deletes nothing. */
export function checkTripwires(tripwires: Tripwire[]): string[] {
  const findings: string[] = [];
  for (const tripwire of tripwires) {
    const { path, link_target: linkTarget } = tripwire;
    try {
      const moved = intruders(tripwire);
      findings.push(...moved.map(moveAside));
      if (linkTarget && moved.includes(path)) symlinkSync(linkTarget, path);
    } catch (error) {
      findings.push(`The protected name ${path} could not be put back: ${messageOf(error)}`);
    }
  }
  return findings;
}
