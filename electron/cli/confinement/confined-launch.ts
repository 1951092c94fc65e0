import { constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxHealth } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { AgentClient } from '../../gateway/agent-client';
import { findOnPath } from '../../supervisor/base/runtime/find-program';
import { builtFile } from '../../supervisor/base/runtime/installation';
import type { Places } from '../../supervisor/base/runtime/places';
import { Scope } from '../../supervisor/base/runtime/scope';
import { SettingsFiles } from '../../supervisor/engine/sandbox/caches/settings-files';
import { configuredPaths } from '../../supervisor/engine/sandbox/configured-paths';
import { BWRAP_MISSING } from '../../supervisor/engine/sandbox/linux/setup-problems';
import { socketWalls } from '../../supervisor/engine/sandbox/linux/socket-walls';
import {
  entryAt,
  PathResolver,
  pathsBetween,
  realPathOf,
} from '../../supervisor/engine/sandbox/real-path';
import { confinedEnvironment, removeFolder } from '../../supervisor/engine/sandbox/session-folders';
import type { SupervisorLink } from '../bridge/supervisor-link';
import type { Launch } from '../clients/launch';
import { CONFINED_FOLDER } from '../clients/launch-folders';
import { forgetOverlay } from '../clients/overlay';
import { asOperator } from '../connections';
import { type ClientLayout, type ClientMount, layOutClient } from './client-layout';
import { CLIENT_NEEDS } from './client-needs';
import { ClientSandbox } from './client-sandbox';
import { ClientState, type StateRequest } from './client-state';
import { Covers } from './covers';
import { readConfig } from './settings';
import { openRelay } from './supervisor-relay';

export interface ConfinedStart {
  launch: Launch;
  program: string;
  places: Places;
  /** The launch's own hold on its session. */
  link: SupervisorLink;
}

const SEARCH_BY_OTHERS = constants.S_IXGRP | constants.S_IXOTH;

/** `npx` and `uvx` start many MCP servers. What they install must not be run unconfined later. */
const PACKAGE_FOLDERS = {
  npm_config_cache: '/tmp/npm',
  UV_CACHE_DIR: '/tmp/uv/cache',
  UV_TOOL_DIR: '/tmp/uv/tools',
};

async function findSandbox(): Promise<{ bwrap: string; features: SandboxHealth['features'] }> {
  const { status } = await asOperator((link) => link.call('system.snapshot', {}));
  const { available, problem, features } = status.sandbox;
  const bwrap = findOnPath('bwrap', process.env);
  if (available && bwrap !== undefined) return { bwrap: realPathOf(bwrap), features };
  const { cause, fix } = problem ?? BWRAP_MISSING;
  const message = `The client cannot be confined, so it was not started. ${cause} ${fix}`;
  throw new WatchdeckError('cannot_confine', message);
}

/** Root sees sockets in other users' private folders, which its sandbox can neither enter nor cover. */
function isWithinReach(socket: string): boolean {
  return pathsBetween('/', socket).every((folder) => {
    const entry = entryAt(folder);
    return entry?.uid === process.getuid?.() || ((entry?.mode ?? 0) & SEARCH_BY_OTHERS) !== 0;
  });
}

function makeFolder(...parts: string[]): string {
  mkdirSync(join(...parts), { recursive: true, mode: 0o700 });
  return realPathOf(join(...parts));
}

/** Tells each supervisor, now and after a restart, what the client can reach and what to watch. */
async function describeBoundary(
  link: SupervisorLink,
  { plan, watch }: ClientLayout,
): Promise<void> {
  const mounts = plan.map(({ path, kind, source = path }) => {
    if (kind !== 'read' && kind !== 'write') return { path, access: 'hidden' as const };
    // A write to a copy would be lost.
    return { path, access: source === path ? kind : 'read' };
  });
  const describe = (client: AgentClient): Promise<unknown> =>
    client.request('agent.describeBoundary', { mounts, watch });
  await describe(await link.connect());
  // A connection that fails here is made again, which repeats this.
  link.attached.on((client) => void describe(client).catch(() => {}));
}

function openState(launch: Launch, request: StateRequest, scope: Scope): ClientState {
  const state = new ClientState(makeFolder(launch.folder, CONFINED_FOLDER));
  scope.add(() => removeFolder(state.scratch));
  CLIENT_NEEDS[launch.adapter.command].openState(state, request);
  launch.prepare?.();
  forgetOverlay(launch.folder);
  scope.add(() => state.finish());
  for (const file of state.sharedFiles) scope.add(file.keepUpdated());
  return state;
}

async function run(
  { launch, program, places, link }: ConfinedStart,
  scope: Scope,
): Promise<number> {
  const { id, sessionId, folder, adapter } = launch;
  const { furtherArguments, nestsSandbox = false } = CLIENT_NEEDS[adapter.command];
  const env = process.env as Record<string, string>;
  const cwd = realPathOf(process.cwd());
  const config = readConfig(places);
  const { bwrap, features } = await findSandbox();
  const request = { home: places.home, env, folder };
  const further = (await furtherArguments?.(request, cwd)) ?? [];
  const state = openState(launch, request, scope);
  const relay = await openRelay(places, {
    launch: id,
    session_id: sessionId,
    client: adapter.command,
  });
  scope.add(() => relay.close());

  const { session } = await link.connect();
  const temp = makeFolder(state.scratch, 'tmp');
  const programs = { client: program, init: realPathOf(builtFile('init')), bwrap };
  const layout = layOutClient({
    ...{ places, config, session, env, state, temp, programs },
    launch: { folder, files: Object.keys(launch.files).map((name) => join(folder, name)) },
    sockets: realPathOf(relay.folder),
  });
  await describeBoundary(link, layout);

  const usable = nestsSandbox ? { ...features, unix_socket_rules: false } : features;
  const reachable = [temp, realPathOf(places.runtime), ...layout.namedSockets];
  const walls = socketWalls(usable, layout.plan, { reachable, isHostNetwork: true });
  const masks = walls.masks
    .filter(isWithinReach)
    .map((path): ClientMount => ({ kind: 'hidden', path, isFolder: false }));
  const covers = new Covers(programs.init, layout, state.settings);
  const { unreadable } = configuredPaths(config, session.workspace, places.home);
  const sandbox = await ClientSandbox.open({
    ...{ programs, cwd, nestsSandbox },
    argv: [program, ...further, ...launch.args],
    env: { ...confinedEnvironment(env, '/tmp'), ...PACKAGE_FOLDERS, ...launch.env, ...state.env },
    plan: [...layout.plan, ...masks],
    covers: state.scratch,
    replacements: new SettingsFiles(places.home).replacements(unreadable, env, new PathResolver()),
  });
  scope.add(() => sandbox.close());
  scope.add(covers.keep(sandbox));
  return sandbox.run(walls);
}

/** Runs the client in a sandbox on this terminal, passing on signals and its exit status. */
export async function handOverConfined(start: ConfinedStart): Promise<void> {
  const scope = new Scope();
  try {
    process.exitCode = await run(start, scope);
  } finally {
    await scope.dispose();
  }
}
