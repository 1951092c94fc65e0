import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import { expect, test } from './testing/fixtures';

test('the page has the bridge and nothing more', async ({ app }) => {
  const { page, electron } = app;
  let connections = 0;
  const server = createServer((_request, response) => response.end('reached'));
  server.on('connection', () => connections++).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const file = join(app.scratch.root, 'private.js');
  writeFileSync(file, 'window.wasInjected = true');

  await test.step('it is isolated and sandboxed', async () => {
    const preferences = await electron.evaluate(({ BrowserWindow }) =>
      (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      webSecurity: true,
      webviewTag: false,
    });
    const globals = await page.evaluate(() => ({
      node: ['require', 'process', 'Buffer'].filter((name) => name in window),
      bridge: Object.keys((window as any).watchdeck).sort(),
    }));
    expect(globals).toEqual({
      node: [],
      bridge: ['call', 'desktop', 'onCommand', 'onEvents', 'onHosts'],
    });
  });

  await test.step('it runs no script but its own, and loads nothing from outside', async () => {
    const outcome = await page.evaluate(
      async ([url, file]) => {
        const load = (tag: 'script' | 'img', src: string) =>
          new Promise((resolve) => {
            const element = Object.assign(document.createElement(tag), { src });
            element.onload = () => resolve('loaded');
            element.onerror = () => resolve('refused');
            document.head.append(element);
          });
        const text = 'window.wasInjected = true';
        document.head.append(Object.assign(document.createElement('script'), { text }));
        const loads = await Promise.all([
          load('script', url),
          load('img', url),
          load('script', `file://${file}`),
          load('script', `/${'..%2f'.repeat(20)}${file}`),
          fetch(url, { mode: 'no-cors' }).catch(() => 'refused'),
        ]);
        return { loads, wasInjected: 'wasInjected' in window };
      },
      [url, file] as const,
    );
    expect(outcome).toEqual({ loads: Array(5).fill('refused'), wasInjected: false });
  });

  await test.step('it gets no permission and no second window', async () => {
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
    await expect(page.evaluate(() => navigator.clipboard.readText())).rejects.toThrow(/denied/);
    expect(await page.evaluate((url) => window.open(url) === null, url)).toBe(true);
    expect(await app.windowCount()).toBe(1);
  });

  await test.step('bad input over IPC gets an error that names the cause', async () => {
    const errors = await Promise.all([
      app.request('local', 'constructor'),
      app.request('nowhere', 'sessions.list'),
      app.request('local', 'executions.stop', { execution: 1 }),
      app.desktop('toString'),
      app.desktop('port.open', { port: '80/../x' }),
      app.desktop('hosts.add', { name: 'a', destination: 'a', command: 'true' }),
    ]);
    expect(errors.map(({ error }) => `${error.code}: ${error.message}`)).toEqual([
      expect.stringMatching(/^unknown_method: .*constructor/),
      expect.stringMatching(/^unknown_host: .*nowhere/),
      expect.stringMatching(/^invalid_input: .*execution_id/),
      expect.stringMatching(/^unknown_method: .*toString/),
      expect.stringMatching(/^invalid_input: .*port/),
      expect.stringMatching(/^invalid_input: .*command/),
    ]);
  });

  await test.step('another page with the same preload is refused', async () => {
    const reply = await electron.evaluate(async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('watchdeck://app/index.html');
      const call = "watchdeck.call('local', 'sessions.list', {})";
      return other.webContents.executeJavaScript(call).finally(() => other.destroy());
    }, builtFile('preload.cjs'));
    expect(reply).toMatchObject({ ok: false, error: { code: 'forbidden' } });
  });

  await test.step('it cannot navigate', async () => {
    const outcome = await electron.evaluate(async ({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const attempt = new Promise<Electron.Event>((resolve) =>
        webContents.once('will-frame-navigate', resolve),
      );
      await webContents.executeJavaScript(`location.href = '${url}'`);
      return { prevented: (await attempt).defaultPrevented, url: webContents.getURL() };
    }, url);
    expect(outcome).toEqual({ prevented: true, url: 'watchdeck://app/index.html' });
    expect(connections).toBe(0);
  });
});
