// The app's entry under `npm run dev`. No release holds this file, so none can be made to run it.
import { watch } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, type BrowserWindow, session } from 'electron';
import { connectOperator } from '../../electron/gateway/operator-client';
import { DemoStarter } from '../../electron/main/demo-starter';
import { PAGE_ORIGIN } from '../../electron/main/page-server';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import { resolvePlaces } from '../../electron/supervisor/base/runtime/places';
import { PAGE_BUILT_FILE } from './files';

const RETRY_MS = 200;
const ALLOWED_URLS = [`${PAGE_ORIGIN}/`, 'devtools://devtools/bundled/'];

function addDevelopmentAids({ webContents }: BrowserWindow): void {
  // The lockdown's filter would also refuse DevTools its own files.
  session.defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !ALLOWED_URLS.some((prefix) => url.startsWith(prefix)) }),
  );
  webContents.once('dom-ready', () => webContents.openDevTools({ mode: 'detach' }));
  const watcher = watch(builtFile(PAGE_BUILT_FILE), () => webContents.reloadIgnoringCache());
  webContents.once('destroyed', () => watcher.close());
}

async function startDemoOnceServed(): Promise<void> {
  for (;;) {
    const link = await connectOperator(resolvePlaces()).catch(() => undefined);
    link?.close();
    if (link) return new DemoStarter().start();
    await sleep(RETRY_MS);
  }
}

app.on('browser-window-created', (_event, window) => addDevelopmentAids(window));
// Source maps apply only to files that are loaded after this call, so the app is not bundled in.
process.setSourceMapsEnabled(true);
createRequire(__filename)('./main.cjs');
startDemoOnceServed().catch(console.error);
