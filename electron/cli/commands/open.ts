import { WatchdeckError } from '@shared/errors';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { appArguments, hasDisplay } from '../electron-runtime';
import { startDetached } from '../supervisor-starter';

/** What `watchdeck` does with no arguments. */
export async function openWindow(): Promise<void> {
  if (!hasDisplay()) {
    const message = 'There is no display to open a window on. "watchdeck serve" runs without one.';
    throw new WatchdeckError('no_display', message);
  }
  const cause = await startDetached(resolvePlaces(), appArguments());
  if (cause !== undefined) {
    throw new WatchdeckError('start_failed', `The window could not be opened. ${cause}`);
  }
}
