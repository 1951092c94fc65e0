import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtFile } from '../../supervisor/base/runtime/installation';
import type { Places } from '../../supervisor/base/runtime/places';
import { SupervisorLink } from '../bridge/supervisor-link';
import { asOperator } from '../connections';
import { handOver } from '../hand-over';
import { printable } from '../report';
import { ensureSupervisor } from '../supervisor-starter';
import { TurnLink } from '../turns/turn-link';
import {
  type Argv,
  type ClientAdapter,
  describeClient,
  type LaunchPlan,
  type LaunchRequest,
} from './adapter';
import { confirmChangedSettings } from './changed-settings';
import type { ClientStart } from './guards/findings';
import { readGuards } from './guards/read-guards';
import { launchFolder, sweepLaunchFolders } from './launch-folders';
import { carryOver } from './overlay';

/** How long a call may wait on a card. Claude Code drops a call that is silent for half an hour. */
const LAUNCH_BUDGET_MS = 25 * 60_000;
const PLACE_VARIABLES = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];

export interface Launch extends LaunchPlan {
  adapter: ClientAdapter;
  id: string;
  sessionId: string | undefined;
  folder: string;
  /** The client itself runs in a sandbox. */
  isConfined: boolean;
  request: LaunchRequest;
  /** Runs one script of the client's built-in shell. */
  shellWrapper: Argv;
}

/** A package runs on Electron, whose switch must not reach the editors that a client opens. */
const NEEDS_ELECTRON_SWITCH =
  process.versions.electron !== undefined && process.platform !== 'win32';

function ownCommand(...args: string[]): Argv {
  const argv: Argv = [process.execPath, builtFile('cli.cjs'), ...args];
  return NEEDS_ELECTRON_SWITCH ? ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', ...argv] : argv;
}

function bridgeEnvironment(places: Places): Record<string, string> {
  if (process.env.WATCHDECK_HOME) return { WATCHDECK_HOME: places.config };
  const entries = PLACE_VARIABLES.map((name) => [name, process.env[name]]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function planOf(adapter: ClientAdapter, request: LaunchRequest): LaunchPlan {
  const plan = adapter.plan(request);
  const env = NEEDS_ELECTRON_SWITCH ? { ...plan.env, ELECTRON_RUN_AS_NODE: undefined } : plan.env;
  return { ...plan, env };
}

/** Works out what to run, and changes nothing. The client's own shell is off in this plan. */
export function planLaunch(
  adapter: ClientAdapter,
  places: Places,
  options: { args: string[]; sessionId?: string; isConfined: boolean },
): Launch {
  const { args, sessionId, isConfined } = options;
  const id = randomBytes(8).toString('hex');
  const folder = launchFolder(places, id);
  const belonging = ['--launch', id, ...(sessionId === undefined ? [] : ['--session', sessionId])];
  const request = {
    args,
    env: process.env,
    isTerminal: process.stdout.isTTY === true,
    bridge: ownCommand('mcp', ...belonging, '--budget-ms', String(LAUNCH_BUDGET_MS)),
    bridgeEnv: bridgeEnvironment(places),
    hook: ownCommand('hook', adapter.command, ...belonging),
    folder,
  };
  const shellWrapper = ownCommand(`${adapter.command}-shell`, ...belonging);
  return {
    ...planOf(adapter, request),
    adapter,
    id,
    sessionId,
    folder,
    isConfined,
    request,
    shellWrapper,
  };
}

function writeFiles({ folder, files }: Pick<Launch, 'folder' | 'files'>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text, { mode: 0o600 });
  }
}

function startOf({ request: { args, env, isShellRouted } }: Launch): ClientStart {
  return { args, env, workspace: process.cwd(), isLaunched: true, isShellRouted };
}

/** Keeps the client's built-in shell tool, where a trial proves that it runs through Watchdeck. */
async function routeShell(launch: Launch, program: string): Promise<Launch> {
  const { adapter, folder } = launch;
  const router = adapter.shellRouter;
  if (router === undefined) return launch;
  let obstacle = router.obstacle(startOf(launch));
  if (obstacle === undefined) {
    writeFiles({ folder, files: router.files(launch.shellWrapper) });
    obstacle = await router.prove(program, folder);
  }
  if (obstacle !== undefined) {
    console.error(
      `watchdeck: ${adapter.title}'s built-in shell is off, as ${printable(obstacle)}.`,
    );
    return launch;
  }
  const request = { ...launch.request, isShellRouted: true };
  return { ...launch, ...planOf(adapter, request), request };
}

interface SessionHold {
  link: SupervisorLink;
  release(): void;
}

/** Opens the session. */
async function holdSession(launch: Launch, places: Places): Promise<SessionHold> {
  const { guards, notCarried } = readGuards(launch.adapter.command, startOf(launch));
  for (const loss of notCarried) console.error(`watchdeck: not carried over: ${printable(loss)}`);
  const client = {
    ...describeClient(launch.adapter, { isLaunched: true, canBeWoken: false }),
    routed_shell: launch.request.isShellRouted,
    not_carried: notCarried,
    confined: launch.isConfined,
  };
  const presence = { workspace: process.cwd(), client, guards };
  const link = new SupervisorLink(places, {
    ...presence,
    session_id: launch.sessionId,
    launch: launch.id,
    environment: process.env as Record<string, string>,
  });
  const earlier = new Map<string, SupervisorLink>();
  // A bridge that cannot tell conversations apart moves on with the launch, and holds no other.
  if (launch.adapter.createCallReader === undefined) {
    link.moved.on((session_id) => {
      if (earlier.has(session_id)) return;
      const hold = new SupervisorLink(places, { ...presence, session_id });
      earlier.set(session_id, hold);
      // A session in which nothing happened is gone by now.
      hold.connect().catch(() => {});
    });
  }
  await link.connect();
  const stopWatching = launch.adapter.watchForEarlyEnds?.(launch.folder, new TurnLink(link));
  const release = (): void => {
    stopWatching?.();
    for (const held of [link, ...earlier.values()]) held.close();
  };
  return { link, release };
}

/** Opens the session, and holds it for as long as the client has the terminal. */
export async function runLaunch(
  planned: Launch,
  program: string,
  places: Places,
  acceptedChanges?: string[],
): Promise<void> {
  await ensureSupervisor(places);
  const reader = { client: planned.adapter.command, workspace: process.cwd() };
  await asOperator((link) =>
    confirmChangedSettings(link, { ...reader, accepted: acceptedChanges }),
  );
  sweepLaunchFolders(places);
  let hold: SessionHold | undefined;
  try {
    const launch = await routeShell(planned, program);
    hold = await holdSession(launch, places);
    writeFiles(launch);
    if (launch.isConfined) {
      // Loaded here, so that the bridge and the hooks do not pay for the sandbox's code.
      const { handOverConfined } = await import('../confinement/confined-launch');
      return await handOverConfined({ launch, program, places, link: hold.link });
    }
    launch.prepare?.();
    await handOver(program, launch.args, { env: { ...process.env, ...launch.env } });
  } finally {
    hold?.release();
    carryOver(planned.folder);
    rmSync(planned.folder, { recursive: true, force: true });
  }
}
