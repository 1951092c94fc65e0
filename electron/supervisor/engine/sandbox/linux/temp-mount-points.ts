import { mkdirSync, renameSync, rmdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { randomId } from '../../../base/runtime/ids';
import type { Mount } from '../mount-plan';
import { entryAt } from '../real-path';

/** The places in the session's temp folder that a plan mounts something on. */
export function tempMountPointsOf(plan: Mount[]): { point: string; isFolder: boolean }[] {
  const temp = plan.find((mount) => mount.kind === 'temp');
  return plan.flatMap((mount) => {
    if (!temp || dirname(mount.path) !== temp.path || !('isFolder' in mount)) return [];
    return { point: join(temp.source, basename(mount.path)), isFolder: mount.isFolder };
  });
}

/**
 * A workspace or grant under the host's /tmp needs a mount point in the session's temp folder.
 * Each is removed with the last command that uses it, as removing it earlier would undo the mount.
 */
export class TempMountPoints {
  private readonly users = new Map<string, number>();

  /** Gives back the way to let go of them. */
  acquire(plan: Mount[]): () => void {
    const held: string[] = [];
    for (const { point, isFolder } of tempMountPointsOf(plan)) {
      if (!make(point, isFolder) && !this.users.has(point)) continue;
      this.users.set(point, (this.users.get(point) ?? 0) + 1);
      held.push(point);
    }
    return () => {
      for (const point of held.splice(0)) this.release(point);
    };
  }

  private release(point: string): void {
    const remaining = (this.users.get(point) ?? 1) - 1;
    if (remaining > 0) {
      this.users.set(point, remaining);
      return;
    }
    this.users.delete(point);
    try {
      const stats = entryAt(point);
      if (stats?.isFile() && stats.size === 0) unlinkSync(point);
      else rmdirSync(point);
    } catch {
      // Another command has put something of its own there.
    }
  }
}

/** False where the session already has something there that will serve. */
function make(point: string, isFolder: boolean): boolean {
  const stats = entryAt(point);
  if (isFolder ? stats?.isDirectory() : stats?.isFile()) return false;
  // Above all a link, which would lead the mount somewhere else.
  if (stats) renameSync(point, `${point}.moved-${randomId(6)}`);
  if (isFolder) mkdirSync(point);
  else writeFileSync(point, '', { flag: 'wx' });
  return true;
}
