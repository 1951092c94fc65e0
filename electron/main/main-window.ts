import { join } from 'node:path';
import type { WindowCommand } from '@shared/api/desktop-bridge';
import type { PushChannels } from '@shared/api/window-channels';
import { app, BrowserWindow, nativeTheme, screen, type WebFrameMain } from 'electron';
import { Emitter } from '../supervisor/base/runtime/emitter';
import { builtFile } from '../supervisor/base/runtime/installation';
import { log } from '../supervisor/base/runtime/log';
import { appIcon } from './icons';
import { PageFeed } from './page-feed';
import { PAGE_ORIGIN, PAGE_URL } from './page-server';
import { fitPlacement, loadPlacement, MIN_SIZE, savePlacement } from './window-placement';

/** Shown until the page has painted. */
const BACKGROUND = { dark: '#111418', light: '#ffffff' } as const;
/** A page that crashes as it loads must not keep a core busy. */
const RELOAD_AFTER_CRASH_MS = 1000;

/** The one window. It may be closed, and everything else goes on without it. */
export class MainWindow {
  readonly opened = new Emitter<BrowserWindow>();
  readonly feed = new PageFeed((host, batch) => this.send('events', host, batch));
  current: BrowserWindow | undefined;
  private readonly placementPath = join(app.getPath('userData'), 'window.json');
  private hasPage = false;
  private pendingCommand: WindowCommand | undefined;

  get isFocused(): boolean {
    return this.current?.isFocused() ?? false;
  }

  /** Brings the window forward, so it is only for what the operator asked for. */
  show(command?: WindowCommand): void {
    if (this.current === undefined) {
      this.open();
    } else {
      if (this.current.isMinimized()) this.current.restore();
      this.current.show();
    }
    if (command === undefined) return;
    if (this.hasPage) this.send('command', command);
    else this.pendingCommand = command;
  }

  /** Bounces the Dock's icon or flashes the taskbar's, and takes no focus. */
  askForAttention(): void {
    if (app.dock) app.dock.bounce('critical');
    else this.current?.flashFrame(true);
  }

  send<Channel extends keyof PushChannels>(channel: Channel, ...args: PushChannels[Channel]): void {
    if (this.hasPage) this.current?.webContents.send(channel, ...args);
  }

  isOwnPage(frame: WebFrameMain | null): boolean {
    return frame === this.current?.webContents.mainFrame && frame?.origin === PAGE_ORIGIN;
  }

  private open(): void {
    const saved = loadPlacement(this.placementPath);
    const { workArea } = screen.getDisplayMatching({ x: 0, y: 0, ...saved });
    const { maximized, ...bounds } = fitPlacement(saved, workArea);
    const window = new BrowserWindow({
      ...bounds,
      minWidth: MIN_SIZE.width,
      minHeight: MIN_SIZE.height,
      title: app.name,
      icon: appIcon(),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      webPreferences: {
        preload: builtFile('preload.cjs'),
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    if (maximized) window.maximize();
    this.current = window;
    window.on('close', () => {
      const placement = { ...window.getNormalBounds(), maximized: window.isMaximized() };
      savePlacement(this.placementPath, placement);
    });
    window.on('closed', () => {
      this.current = undefined;
      this.hasPage = false;
    });
    this.followPage(window);
    this.opened.emit(window);
    window.loadURL(PAGE_URL).catch((error: unknown) => {
      if (!window.isDestroyed()) log.error('The page could not be loaded.', error);
    });
  }

  private followPage(window: BrowserWindow): void {
    const { webContents } = window;
    webContents.on('did-navigate', () => {
      this.hasPage = true;
      this.feed.reset();
      if (this.pendingCommand !== undefined) this.send('command', this.pendingCommand);
      this.pendingCommand = undefined;
    });
    webContents.on('destroyed', () => {
      this.hasPage = false;
    });
    webContents.on('render-process-gone', () => {
      this.hasPage = false;
      setTimeout(() => {
        if (!window.isDestroyed()) webContents.reload();
      }, RELOAD_AFTER_CRASH_MS);
    });
  }
}
