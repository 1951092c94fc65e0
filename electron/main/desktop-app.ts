import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { messageOf } from '@shared/errors';
import { app, dialog, powerMonitor } from 'electron';
import { BookFollower } from '../gateway/remote/book-follower';
import { dialRemote } from '../gateway/remote/carrier';
import { HostBook } from '../gateway/remote/host-book';
import { HostHub } from '../gateway/remote/host-hub';
import { Alerts } from '../supervisor/base/runtime/alerts';
import { systemClock } from '../supervisor/base/runtime/clock';
import type { Places } from '../supervisor/base/runtime/places';
import { captureLoginEnvironment } from '../supervisor/engine/sessions/login-environment';
import { offerContextMenu } from './application-menu';
import { desktopHandlers } from './desktop-methods';
import { DesktopPresence } from './desktop-presence';
import { serveIpc } from './ipc';
import { LocalSupervisor } from './local-supervisor';
import { lockDownPages } from './lockdown';
import { MainWindow } from './main-window';
import { servePage } from './page-server';
import { Quitting } from './quitting';

function followRemoteHosts(places: Places, hub: HostHub): BookFollower {
  // ssh's agent and carriers such as kubectl are set up by the profile, which a desktop skips.
  let loginEnvironment: Promise<NodeJS.ProcessEnv> | undefined;
  const remotes = new BookFollower(new HostBook(places), hub, async (host, signal) => {
    loginEnvironment ??= captureLoginEnvironment(process.env, places.home, new Alerts());
    return dialRemote(host, { env: await loginEnvironment, clock: systemClock, signal });
  });
  const sync = (): void => {
    try {
      remotes.sync();
    } catch (error) {
      const message = 'The list of remote hosts could not be read';
      void dialog.showMessageBox({ type: 'warning', message, detail: messageOf(error) });
    }
  };
  remotes.book.watch(sync);
  sync();
  powerMonitor.on('resume', () => hub.retryNow());
  // The operator may be back from mending a login in a terminal.
  app.on('browser-window-focus', () => hub.retryNow());
  return remotes;
}

/** Puts the app together once Electron is ready. The window opens when it is shown. */
export function startDesktopApp(places: Places): MainWindow {
  lockDownPages();
  servePage();

  const window = new MainWindow();
  const local = new LocalSupervisor(places);
  const hub = new HostHub(systemClock);
  new Quitting(local, hub, window).install();
  void hub
    .add(LOCAL_HOST, () => local.dial())
    .then(() => {
      const { problem } = hub.get(LOCAL_HOST).host;
      if (problem === undefined || window.current !== undefined) return;
      // With no window to show the cause in, whoever started the app must hear it.
      console.error(problem);
      app.exit(1);
    });
  serveIpc(window, hub, desktopHandlers(hub, followRemoteHosts(places, hub)));
  new DesktopPresence(window, hub);
  window.opened.on(offerContextMenu);
  app.on('activate', () => window.show());
  return window;
}
