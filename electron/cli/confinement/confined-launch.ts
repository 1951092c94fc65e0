import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxHealth } from '@shared/boundary';
import type { ClientName } from '@shared/clients';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { AgentClient } from '../../gateway/agent-client';
import { findOnPath } from '../../supervisor/base/runtime/find-program';
import { builtFile } from '../../supervisor/base/runtime/installation';
import type { Places } from '../../supervisor/base/runtime/places';
import { Scope } from '../../supervisor/base/runtime/scope';
import { SettingsFiles } from '../../supervisor/engine/sandbox/caches/settings-files';
import { BWRAP_MISSING } from '../../supervisor/engine/sandbox/linux/setup-problems';
import { socketWalls } from '../../supervisor/engine/sandbox/linux/socket-walls';
import { PathResolver, realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { confinedEnvironment, removeFolder } from '../../supervisor/engine/sandbox/session-folders';
import type { SupervisorLink } from '../bridge/supervisor-link';
import type { Launch } from '../clients/launch';
import { forgetOverlay } from '../clients/overlay';
import { asOperator } from '../connections';
import { claudeState } from './claude-state';
import { type ClientLayout, type ClientMount, layOutClient } from './client-layout';
import { ClientSandbox } from './client-sandbox';
import { ClientState, type StateRequest } from './client-state';
import { codexState } from './codex-state';
import { codexTrustArguments } from './codex-trust';
import { Covers } from './covers';
import { geminiState } from './gemini-state';
import { opencodeState } from './opencode-state';
import { watchPaths } from './path-watcher';
import { readConfig } from './settings';
import { openRelay } from './supervisor-relay';

interface ClientNeeds {
  openState(state: ClientState, request: StateRequest): void;
  /** Goes before its other arguments. */
  furtherArguments?(request: StateRequest, workspace: string): Promise<string[]>;
  /** It mounts a sandbox of its own, which any Landlock rule about paths would forbid. */
  nestsSandbox?: boolean;
}

const NEEDS: Record<ClientName, ClientNeeds> = {
  claude: { openState: claudeState },
  codex: { openState: codexState, furtherArguments: codexTrustArguments, nestsSandbox: true },
  gemini: { openState: geminiState },
  opencode: { openState: opencodeState },
};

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
    const isHostsOwn = source === path && (kind === 'read' || kind === 'write');
    return { path, access: isHostsOwn ? kind : ('hidden' as const) };
  });
  const describe = (client: AgentClient): Promise<unknown> =>
    client.request('agent.describeBoundary', { mounts, watch });
  await describe(await link.connect());
  // A connection that fails here is made again, which repeats this.
  link.attached.on((client) => void describe(client).catch(() => {}));
}

function keepFilesShared(state: ClientState, scope: Scope): void {
  for (const file of state.sharedFiles) {
    const update = (hasEnded: boolean): void => {
      try {
        file.update({ hasEnded });
      } catch (error) {
        if (hasEnded) console.error(`watchdeck: ${file.real} was not saved. ${messageOf(error)}`);
      }
    };
    scope.add(() => update(true));
    scope.add(watchPaths([realPathOf(file.real), file.copy], () => update(false)));
  }
}

function keepCovered(covers: Covers, sandbox: ClientSandbox, scope: Scope): void {
  for (const path of covers.paths) covers.renew(path, sandbox.pid);
  const renew = (path: string): void => {
    try {
      covers.renew(path, sandbox.pid);
    } catch (error) {
      sandbox.signal('SIGKILL');
      console.error(`watchdeck: the client was ended, as ${path} lay open. ${messageOf(error)}`);
    }
  };
  scope.add(watchPaths(covers.paths, renew));
}

async function run(
  { launch, program, places, link }: ConfinedStart,
  scope: Scope,
): Promise<number> {
  const { id, sessionId, folder, adapter } = launch;
  const needs = NEEDS[adapter.command];
  const config = readConfig(places);
  const { bwrap, features } = await findSandbox();
  const request = { home: places.home, env: process.env, folder };
  const further = (await needs.furtherArguments?.(request, realPathOf(process.cwd()))) ?? [];
  const { session } = await link.connect();

  const scratch = makeFolder(folder, '.confined');
  scope.add(() => removeFolder(scratch));
  const state = new ClientState(scratch);
  needs.openState(state, request);
  launch.prepare?.();
  forgetOverlay(folder);
  scope.add(() => state.finish());
  keepFilesShared(state, scope);
  const relay = await openRelay(places, {
    launch: id,
    session_id: sessionId,
    client: adapter.command,
  });
  scope.add(() => relay.close());

  const env = process.env as Record<string, string>;
  const temp = makeFolder(scratch, 'tmp');
  const programs = { client: program, init: realPathOf(builtFile('init')), bwrap };
  const files = Object.keys(launch.files).map((name) => join(folder, name));
  const layout = layOutClient({
    ...{ places, config, session, env, state, temp, programs },
    launch: { folder, files },
    sockets: realPathOf(relay.folder),
  });
  await describeBoundary(link, layout);

  const usable = {
    ...features,
    unix_socket_rules: features.unix_socket_rules && !needs.nestsSandbox,
  };
  const reachable = [temp, realPathOf(places.runtime), ...layout.namedSockets];
  const walls = socketWalls(usable, layout.plan, { reachable, isHostNetwork: true });
  const masks = walls.masks.map((path): ClientMount => ({ kind: 'hidden', path, isFolder: false }));
  const covers = new Covers(programs.init, layout, state.settings);
  const { unreadable } = config.protected_paths;
  const sandbox = await ClientSandbox.open({
    programs,
    argv: [program, ...further, ...launch.args],
    cwd: realPathOf(process.cwd()),
    env: { ...confinedEnvironment(env, '/tmp'), ...PACKAGE_FOLDERS, ...launch.env, ...state.env },
    plan: [...layout.plan, ...masks],
    covers: scratch,
    replacements: new SettingsFiles(places.home).replacements(unreadable, env, new PathResolver()),
    nestsSandbox: needs.nestsSandbox === true,
  });
  scope.add(() => sandbox.close());
  keepCovered(covers, sandbox, scope);
  return sandbox.run(walls);
}

export interface ConfinedStart {
  launch: Launch;
  program: string;
  places: Places;
  /** The launch's own hold on its session. */
  link: SupervisorLink;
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
