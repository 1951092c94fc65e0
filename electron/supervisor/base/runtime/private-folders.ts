import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { WatchdeckError } from '@shared/errors';
import type { Places } from './places';

const OWNER_ONLY = 0o700;

/** Makes Watchdeck's folders, and keeps other users out of all but the configuration. */
export function preparePlaces(places: Places): void {
  mkdirSync(places.config, { recursive: true, mode: OWNER_ONLY });
  for (const folder of [places.state, places.cache, places.runtime]) {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY });
    if (process.getuid === undefined) continue;
    // The sockets may be under /tmp, where anybody could have made the folder or a link first.
    const owners = [lstatSync(folder).uid, lstatSync(realpathSync(folder)).uid];
    if (owners.some((owner) => owner !== process.getuid?.())) {
      const message = `${folder} belongs to another user. Remove it, or set WATCHDECK_HOME to a folder of your own.`;
      throw new WatchdeckError('unsafe_folder', message);
    }
    chmodSync(folder, OWNER_ONLY);
  }
}
