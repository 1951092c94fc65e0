import { WatchdeckError } from '@shared/errors';
import type { Command } from 'commander';
import { resolvePlaces } from '../../supervisor/runtime/places';
import { appArguments } from '../electron-runtime';
import { hasDisplay, startDetached } from '../supervisor-starter';

/** Registered last, as subcommands would inherit its tolerance of surplus words. */
export function registerOpen(program: Command): void {
  program
    .helpCommand(true)
    .allowExcessArguments()
    .action(async () => {
      const [unknown] = program.args;
      if (unknown !== undefined) program.error(`error: unknown command '${unknown}'`);
      if (!hasDisplay()) {
        const message =
          'There is no display to open a window on. "watchdeck serve" runs without one.';
        throw new WatchdeckError('no_display', message);
      }
      const cause = await startDetached(resolvePlaces(), appArguments());
      if (cause !== undefined) {
        throw new WatchdeckError('start_failed', `The window could not be opened. ${cause}`);
      }
    });
}
