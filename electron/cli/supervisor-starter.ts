import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WatchdeckError } from '@shared/errors';
import { hasOperatorQuit } from '../gateway/quit-marker';
import { connectSocket, isNotRunning } from '../gateway/rpc/sockets';
import { builtFile } from '../supervisor/base/runtime/installation';
import type { Places } from '../supervisor/base/runtime/places';
import { preparePlaces } from '../supervisor/base/runtime/private-folders';
import { askLaunch, isInConfinedClient } from './confinement/launch-socket';
import { appArguments, findElectron, hasDisplay } from './electron-runtime';

const START_TIMEOUT_MS = 40_000;
const RETRY_MS = 25;
const MAX_CAUSE_CHARS = 2000;

/** An agent's environment holds its API keys, which must not reach a process that outlives it. */
const INHERITED_NAMES =
  /^(HOME|USER|LOGNAME|SHELL|PATH|LANG|LANGUAGE|LC_.*|TZ|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_.*|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK|WATCHDECK_.*|(HTTPS?|ALL|NO)_PROXY|SYSTEMROOT|COMSPEC|PATHEXT|USERPROFILE|(LOCAL)?APPDATA|PROGRAMFILES|TEMP|TMP)$/i;

export async function isSupervisorRunning(places: Places): Promise<boolean> {
  if (isInConfinedClient(places)) return (await askLaunch(places, 'isSupervisorRunning')) === true;
  try {
    (await connectSocket(places.operatorSocket)).destroy();
    return true;
  } catch (error) {
    if (isNotRunning(error)) return false;
    throw error;
  }
}

function logPath(places: Places): string {
  return join(places.state, 'supervisor.log');
}

/** Starts Electron apart from this process, with a clean environment and its output in the log. */
function spawnDetached(
  places: Places,
  args: string[],
  extra: NodeJS.ProcessEnv = {},
): ChildProcess {
  preparePlaces(places);
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED_NAMES.test(name));
  const home = process.env.WATCHDECK_HOME ? { WATCHDECK_HOME: places.config } : {};
  const log = openSync(logPath(places), 'a', 0o600);
  try {
    const child = spawn(findElectron(), args, {
      cwd: places.state,
      env: { ...Object.fromEntries(inherited), ...home, ...extra },
      detached: true,
      stdio: ['ignore', log, log],
    });
    child.unref();
    return child;
  } finally {
    closeSync(log);
  }
}

/** Gives why the supervisor did not come up, or undefined once one listens. */
export async function startDetached(
  places: Places,
  args: string[],
  extra?: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const logged = statSync(logPath(places), { throwIfNoEntry: false })?.size ?? 0;
  const child = spawnDetached(places, args, extra);
  let failure: string | undefined;
  child.on('error', (error) => {
    failure = error.message;
  });
  child.on('exit', (code, signal) => {
    // Several agents may start one at once. Those that find the folder taken end with 0.
    if (code === 0) return;
    const said = readFileSync(logPath(places)).subarray(logged).toString().trim();
    failure = said.slice(-MAX_CAUSE_CHARS) || `It ended with ${signal ?? code}.`;
  });
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isSupervisorRunning(places))) {
    if (failure !== undefined) return failure;
    if (Date.now() > deadline) return `It did not answer in time. See ${logPath(places)}.`;
    await sleep(RETRY_MS);
  }
  return undefined;
}

/** Starts a supervisor where none runs: the tray app where there is a display, else `serve`. */
export async function ensureSupervisor(places: Places): Promise<void> {
  if (await isSupervisorRunning(places)) return;
  if (isInConfinedClient(places)) return void (await askLaunch(places, 'ensureSupervisor'));
  // A display that is named may still be gone, so `serve` is the fallback.
  if (
    hasDisplay() &&
    (await startDetached(places, [...appArguments(), '--background'])) === undefined
  )
    return;
  const cause = await startDetached(places, [builtFile('serve.cjs'), '--unless-running'], {
    ELECTRON_RUN_AS_NODE: '1',
  });
  if (cause === undefined) return;
  throw new WatchdeckError('start_failed', `Watchdeck could not be started. ${cause}`);
}

/** The same on an agent's behalf, which never overrides the operator's Quit. */
export async function ensureSupervisorForAgent(places: Places): Promise<void> {
  if (hasOperatorQuit(places) && !(await isSupervisorRunning(places))) {
    const message =
      'The operator has quit Watchdeck, so nothing was run. Ask them to start it again with "watchdeck".';
    throw new WatchdeckError('operator_quit', message);
  }
  await ensureSupervisor(places);
}

export async function connectOrStart<Connection>(
  connect: () => Promise<Connection>,
  start: () => Promise<void>,
): Promise<Connection> {
  try {
    return await connect();
  } catch (error) {
    if (!isNotRunning(error)) throw error;
  }
  await start();
  return connect();
}
