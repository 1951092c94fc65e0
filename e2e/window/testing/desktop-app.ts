import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { appArguments, findElectron } from '../../../electron/cli/electron-runtime';
import type { Scratch } from '../../../electron/supervisor/testing/scratch';
import { Deck } from '../../testing/deck';

export interface LaunchOptions {
  /** Starts in the tray, with no window. */
  background?: boolean;
  env?: Record<string, string>;
  /** What the link to this machine's supervisor is expected to come to. */
  hostState?: 'connected' | 'stale';
}

/** The display is shared, but the desktop's buses are not: a test notifies nobody. */
function displayEnv(scratch: Scratch) {
  const names = ['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'];
  const given = names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const noBus = `unix:path=${join(scratch.root, 'no-bus')}`;
  return {
    XAUTHORITY: join(process.env.HOME ?? '', '.Xauthority'),
    ...Object.fromEntries(given),
    DBUS_SESSION_BUS_ADDRESS: noBus,
    DBUS_SYSTEM_BUS_ADDRESS: noBus,
  };
}

/** A `Deck` with the real app in it, on real Electron. */
export class DesktopApp extends Deck {
  electron!: ElectronApplication;
  /** The open window. A restart replaces it, so do not keep it across one. */
  page!: Page;
  /** Exceptions that no code of the page caught. */
  readonly pageErrors: string[] = [];
  /** Settles with the exit status of the latest launch. */
  exited: Promise<number | null> = Promise.resolve(null);
  private pid: number | undefined;

  /** Returns once the app has a supervisor, and its window unless it has none. */
  async launch({ background = false, env = {}, hostState }: LaunchOptions = {}) {
    this.electron = await _electron.launch({
      executablePath: findElectron(),
      args: [...appArguments(), ...(background ? ['--background'] : [])],
      env: { ...this.env, ...displayEnv(this.scratch), ...env },
      cwd: this.scratch.home,
      chromiumSandbox: true,
    });
    const child = this.electron.process();
    this.pid = child.pid;
    this.exited = once(child, 'exit').then(([status]) => {
      this.pid = undefined;
      return status;
    });
    if (background) await expect(() => this.call('system.hello', {})).toPass();
    else await this.adopt(await this.electron.firstWindow(), hostState);
  }

  /** Ends the app by a signal, which asks nothing. Gives its exit status. */
  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    if (this.pid !== undefined) process.kill(this.pid, signal);
    return this.exited;
  }

  async restart(options?: LaunchOptions) {
    await this.stop();
    await this.launch(options);
  }

  /** Runs the app a second time, as a user would, and gives that process's exit status. */
  async runAgain(...args: string[]) {
    const env = { ...this.env, ...displayEnv(this.scratch) };
    const second = spawn(findElectron(), [...appArguments(), ...args], { env, stdio: 'ignore' });
    const [status] = await once(second, 'exit');
    return status;
  }

  /** Does something that opens the window, and makes that window `page`. */
  async opensWindow(action: () => Promise<unknown>) {
    const [page] = await Promise.all([this.electron.waitForEvent('window'), action()]);
    await this.adopt(page);
  }

  async closeWindow() {
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
    await expect.poll(() => this.windowCount()).toBe(0);
  }

  windowCount() {
    return this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
  }

  /** Sets the size of the page. */
  async resize(width: number, height: number) {
    const window = await this.electron.browserWindow(this.page);
    await window.evaluate((own, size) => own.setContentSize(...size), [width, height] as const);
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** Chooses an item of the native menu, such as `history`, `palette` or `pause`. */
  clickMenu(id: string) {
    return this.electron.evaluate(
      ({ Menu }, item) => void Menu.getApplicationMenu()!.getMenuItemById(item)!.click(),
      id,
    );
  }

  /** Calls one of the page's `DesktopMethods`, and gives the reply as the page gets it. */
  desktop(name: string, input: unknown = null): Promise<any> {
    return this.page.evaluate((args) => (window as any).watchdeck.desktop(...args), [name, input]);
  }

  /** The same for the operator API. */
  request(host: string, name: string, input: unknown = {}): Promise<any> {
    const request = [host, name, input];
    return this.page.evaluate((args) => (window as any).watchdeck.call(...args), request);
  }

  async host(name = 'local') {
    const { value } = await this.desktop('hosts.list');
    return value.find((host: { name: string }) => host.name === name);
  }

  override async dispose() {
    // Durable jobs would outlive the app.
    await this.call('executions.stopAll', {}).catch(() => {});
    await this.stop();
    await super.dispose();
  }

  private async adopt(page: Page, state = 'connected') {
    this.page = page;
    page.on('pageerror', (error) => this.pageErrors.push(error.stack ?? error.message));
    await page.waitForURL('watchdeck://app/index.html');
    await expect.poll(() => this.host()).toMatchObject({ state });
  }
}
