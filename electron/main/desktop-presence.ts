import { app, Menu, powerSaveBlocker, Tray } from 'electron';
import type { HostHub } from '../gateway/remote/host-hub';
import { applicationMenu } from './application-menu';
import { brakeItems } from './brake';
import { CardNotifier } from './card-notifier';
import { overlayIcon, trayIcon } from './icons';
import type { MainWindow } from './main-window';
import { describeOverview, type Overview, overviewOf } from './overview';

/** Native calls share a thread with the supervisor, so a burst of events makes one refresh. */
const REFRESH_MS = 200;

/** Everything that shows outside the page: tray, badge, menu, notifications, the sleep blocker. */
export class DesktopPresence {
  private readonly tray = new Tray(trayIcon(0));
  private readonly notifier: CardNotifier;
  private shown: Overview | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;
  private sleepBlocker: number | undefined;

  constructor(
    private readonly window: MainWindow,
    private readonly hub: HostHub,
  ) {
    this.notifier = new CardNotifier(window);
    this.tray.on('click', () => window.show());
    window.opened.on(() => this.showOverlay(this.shown?.waiting.length ?? 0));
    hub.updated.on(() => {
      this.refreshTimer ??= setTimeout(() => this.refresh(), REFRESH_MS);
    });
    this.refresh();
  }

  private refresh(): void {
    this.refreshTimer = undefined;
    const before = this.shown;
    const now = overviewOf(this.hub.all());
    this.shown = now;
    this.notifier.update(now.waiting);
    this.keepAwake(now.keepAwake);
    if (now.waiting.length !== before?.waiting.length) this.showCount(now.waiting.length);
    if (now.paused !== before?.paused) {
      Menu.setApplicationMenu(applicationMenu(this.window, this.hub, now.paused));
      // Replacing a tray's menu closes it, so it holds nothing that changes with each command.
      this.tray.setContextMenu(this.trayMenu(now.paused));
    }
    if (before === undefined || describeOverview(now) !== describeOverview(before)) {
      this.tray.setToolTip(`${app.name}: ${describeOverview(now)}`);
    }
  }

  private trayMenu(paused: boolean): Menu {
    return Menu.buildFromTemplate([
      { id: 'open', label: `Open ${app.name}`, click: () => this.window.show() },
      { type: 'separator' },
      ...brakeItems(this.hub, paused),
      { type: 'separator' },
      { id: 'quit', label: `Quit ${app.name}`, click: () => app.quit() },
    ]);
  }

  private showCount(count: number): void {
    app.setBadgeCount(count);
    this.tray.setImage(trayIcon(count));
    this.showOverlay(count);
  }

  private showOverlay(count: number): void {
    if (process.platform !== 'win32') return;
    const icon = count > 0 ? overlayIcon(count) : null;
    this.window.current?.setOverlayIcon(icon, `${count} waiting for you`);
  }

  private keepAwake(wanted: boolean): void {
    if (wanted) {
      this.sleepBlocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.sleepBlocker !== undefined) {
      powerSaveBlocker.stop(this.sleepBlocker);
      this.sleepBlocker = undefined;
    }
  }
}
