import type { Places } from './places';

/**
 * A supervisor outlives the folder that it was started in. Once that is deleted Node can start no
 * thread there, and until then its disk could not be unmounted.
 */
export function leaveStartFolder(places: Places): void {
  // It may be a relative path.
  if (process.env.WATCHDECK_HOME) process.env.WATCHDECK_HOME = places.config;
  process.chdir('/');
}
