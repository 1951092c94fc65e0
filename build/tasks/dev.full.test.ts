import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findElectron } from '../../electron/cli/electron-runtime';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { waitFor } from '../../electron/supervisor/testing/wait-for';

const SOURCES = [
  'build',
  'electron',
  'renderer',
  'shared',
  'tsconfig.json',
  'package.json',
  'package-lock.json',
];

const DEMO_HAS_BEGUN = "document.body.innerText.includes('Step 1 of')";

/** Connects anew each time, so it follows reloads and restarts, and reaches DevTools' own page. */
async function evaluate(address: string | undefined, scheme: string, expression: string) {
  if (address === undefined) return undefined;
  const signal = AbortSignal.timeout(5000);
  const targets = await (await fetch(`http://${address}/json/list`, { signal })).json();
  const socket = new WebSocket(
    targets.find(({ url }) => url.startsWith(scheme)).webSocketDebuggerUrl,
  );
  try {
    await once(socket, 'open', { signal });
    socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }));
    const [{ data }] = await once(socket, 'message', { signal });
    return JSON.parse(data).result.result.value;
  } finally {
    socket.close();
  }
}

/** Runs the script in a copy of the sources, which the test may edit. */
function startDev() {
  const scratch = createScratch();
  const inCopy = (path: string) => join(scratch.workspace, path);
  for (const name of SOURCES)
    cpSync(join(installationRoot, name), inCopy(name), { recursive: true });
  symlinkSync(join(installationRoot, 'node_modules'), inCopy('node_modules'));
  const noBus = `unix:path=${join(scratch.root, 'no-bus')}`;
  const child = spawn('node', ['build/bootstrap.cjs', 'dev', '--remote-debugging-port=0'], {
    cwd: scratch.workspace,
    env: {
      ...scratch.env,
      DISPLAY: process.env.DISPLAY,
      XAUTHORITY: process.env.XAUTHORITY,
      DBUS_SESSION_BUS_ADDRESS: noBus,
      DBUS_SYSTEM_BUS_ADDRESS: noBus,
      ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()),
    },
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  const exited = once(child, 'exit');
  const stop = () => {
    // As Ctrl-C does, this signals the script's whole process group.
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGINT');
    return exited;
  };
  onTestFinished(async ({ task }) => {
    await stop();
    if (task.result?.state === 'fail') console.error(log);
    scratch.remove();
  });
  const addresses = () => log.match(/(?<=ws:\/\/)127\.0\.0\.1:\d+(?=\/)/g) ?? [];
  const until = (scheme: string, expression: string) =>
    waitFor(() => evaluate(addresses().at(-1), scheme, expression).catch(() => false), 90_000);
  return { scratch, inCopy, log: () => log, addresses, until, stop };
}

test('the development loop follows edits, and leaves nothing', { timeout: 300_000 }, async () => {
  const { scratch, inCopy, log, addresses, until, stop } = startDev();
  await until('watchdeck:', DEMO_HAS_BEGUN);
  await until('devtools:', "document.querySelector('.root-view') !== null");
  const [build] = readdirSync(inCopy('.dev'));
  const script = readFileSync(inCopy(`.dev/${build}/out/renderer/index.js`), 'utf8');
  expect(script.includes('//# sourceMappingURL=data:')).toBe(true);

  const source = readFileSync(inCopy('renderer/index.tsx'), 'utf8');
  writeFileSync(inCopy('renderer/index.tsx'), `${source}const = ;`);
  await waitFor(() => log().includes('renderer/index.tsx:'));
  writeFileSync(inCopy('renderer/index.tsx'), `${source}window.isEdited = true;`);
  await until('watchdeck:', 'window.isEdited');
  expect(addresses()).toHaveLength(1);

  appendFileSync(inCopy('electron/main/main.entry.ts'), "console.error(new Error('Edited'));");
  await waitFor(() => addresses().length === 2);
  await until('watchdeck:', DEMO_HAS_BEGUN);
  expect(log()).toMatch(/Error: Edited\n.*electron\/main\/main\.entry\.ts:\d+/);

  const [, home] = /WATCHDECK_HOME=(.+)/.exec(log())!;
  expect(existsSync(join(home, 'state'))).toBe(true);
  expect(await stop()).toEqual([0, null]);
  expect(existsSync(home)).toBe(false);
  expect(readdirSync(inCopy('.dev'))).toEqual([]);
  expect(readdirSync(inCopy('out'))).toEqual(['init']);
  expect(readdirSync(scratch.env.WATCHDECK_HOME)).toEqual([]);
});
