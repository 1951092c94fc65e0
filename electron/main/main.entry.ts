import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { app, dialog } from 'electron';
import { logIfInternal, logUncaughtErrors, openLog } from '../supervisor/base/runtime/log';
import { resolvePlaces } from '../supervisor/base/runtime/places';
import { leaveStartFolder } from '../supervisor/base/runtime/start-folder';
import { startDesktopApp } from './desktop-app';
import { declarePageScheme } from './page-server';

/** Starts in the tray with no window, as when an agent needs a supervisor. */
const BACKGROUND_FLAG = '--background';
/** Ends at once. That it got so far shows the command line that Electron can start. */
const TRIAL_FLAG = '--trial';
const APP_ID = 'app.watchdeck';

async function main(): Promise<void> {
  if (process.argv.includes(TRIAL_FLAG)) process.exit(0);
  const places = resolvePlaces();
  leaveStartFolder(places);
  // Under the state folder, commands cannot read it, and each state folder has its own instance.
  const userData = join(places.state, 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  if (!app.requestSingleInstanceLock()) {
    app.exit(0);
    return;
  }

  openLog(places, 'app');
  // Windows shows notifications only under the id of the installed shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  declarePageScheme();
  const started = app.whenReady().then(() => startDesktopApp(places));
  const showUnlessBackground = async (argv: string[]): Promise<void> => {
    const window = await started;
    if (!argv.includes(BACKGROUND_FLAG)) window.show();
  };
  app.on('second-instance', (_event, argv) => void showUnlessBackground(argv));
  await showUnlessBackground(process.argv);
}

// Electron's own handler opens a dialog that blocks this thread, and with it every command.
logUncaughtErrors();
// The terminal that started the app may be gone, and reporting that would fail the same way.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

main().catch((error: unknown) => {
  logIfInternal('Starting the app', error);
  dialog.showErrorBox('Watchdeck could not start', messageOf(error));
  app.exit(1);
});
