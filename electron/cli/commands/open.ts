import { WatchdeckError } from '@shared/errors';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { appArguments, hasDisplay } from '../electron-runtime';
import { isSupervisorRunning, startDetached } from '../supervisor-starter';
import { diagnoseWindow, tryWindow, type WindowProblem } from '../window-trial';

function failure({ cause, fix }: WindowProblem): WatchdeckError {
  const message = `The window could not be opened. ${cause}`;
  return new WatchdeckError('start_failed', fix ? `${message}\n${fix}` : message);
}

/** What `watchdeck` does with no arguments. */
export async function openWindow(): Promise<void> {
  if (!hasDisplay()) {
    const message = 'There is no display to open a window on. "watchdeck serve" runs without one.';
    throw new WatchdeckError('no_display', message);
  }
  const places = resolvePlaces();
  // A start counts as done once a supervisor listens, so one that already does would hide a failure.
  const problem = (await isSupervisorRunning(places)) ? await tryWindow() : undefined;
  if (problem) throw failure(problem);
  const cause = await startDetached(places, appArguments());
  if (cause !== undefined) throw failure(diagnoseWindow(cause));
}
