import { mkdirSync, statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Wrapper } from '../../../base/process/launch-spec';
import type { Places } from '../../../base/runtime/places';
import type { Mount } from '../mount-plan';
import { isWithin, realPathOf } from '../real-path';
import type { ThrowawayBoundary } from '../sandbox';
import type { Loopback } from './loopback';

/** A holder sees all else read-only. bubblewrap cannot start under it without these two. */
export const HOLDER_MOUNTS = ['--bind', '/proc', '/proc', '--dev-bind', '/dev', '/dev'];

/** On the host it stays empty: each rehearsal mounts its own in this place. */
export function makeThrowawayTemp(places: Places): string {
  const temp = join(places.cache, 'stage', 'temp');
  mkdirSync(temp, { recursive: true, mode: 0o700 });
  return realPathOf(temp);
}

/** The fewest folders that cover every writable mount. A file takes the folder that holds it. */
function foldersToOverlay(plan: Mount[], temp: string): string[] {
  const folders = plan.flatMap((mount) => {
    if (mount.kind !== 'write' || mount.path === temp) return [];
    return mount.isFolder ? mount.path : dirname(mount.path);
  });
  return [...new Set(folders)].filter(
    (folder) => !folders.some((other) => other !== folder && isWithin(folder, other)),
  );
}

/** The sandbox's /dev is a tmpfs of no set size, so shared memory moves into the temp folder. */
function withBoundedDevices(argv: string[], temp: string): string[] {
  const bounds = ['--bind', temp, '/dev/shm', '--remount-ro', '/dev'];
  return argv.toSpliced(argv.lastIndexOf('--'), 0, ...bounds);
}

/** Lays overlays over an ordinary boundary. `holder` keeps their mounts: see `native/stage.c`. */
export function withOverlays(
  ordinary: { wrapper: Wrapper; env: Record<string, string>; plan: Mount[] },
  { holder, temp, spaceMb }: { holder: Loopback; temp: string; spaceMb: number },
): ThrowawayBoundary {
  const { wrapper, env, plan } = ordinary;
  const folder = dirname(temp);
  const overlays = foldersToOverlay(plan, temp);
  const inside = (path: string): string => `/proc/${holder.address.pid}/root${path}`;
  return {
    env,
    loopback: holder.address,
    wrapper: {
      ...wrapper,
      argv: withBoundedDevices(wrapper.argv, temp),
      // Under an overlay, a file has another device and inode.
      binds: wrapper.binds?.map(({ path }) => ({ path })),
      stage: { folder, spaceMb, overlays },
    },
    layers: overlays.map((real, index) => ({
      real,
      merged: inside(real),
      upper: inside(join(folder, `upper-${index}`)),
    })),
    isFull(): boolean {
      const { bavail, ffree } = statfsSync(inside(folder));
      return bavail === 0 || ffree === 0;
    },
    dispose: () => holder.close(),
  };
}
