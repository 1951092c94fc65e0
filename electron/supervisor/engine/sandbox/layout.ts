import { basename, dirname, join } from 'node:path';
import type { Authority, PathGrant } from '@shared/boundary';
import { builtFile, installationRoot } from '../../base/runtime/installation';
import { type ConfiguredPaths, configuredPaths } from './configured-paths';
import { findRepository, gitControlPaths, isLinkedWorktree } from './git-repository';
import type { GuardedPaths } from './guarded-paths';
import { type Effect, type Mount, planMounts, type Rule } from './mount-plan';
import {
  grantRefusal,
  namedProtectedPaths,
  type ProtectedPaths,
  type ProtectionSources,
  RUNTIME_PATH,
  resolveProtectedPaths,
} from './protected-paths';
import { checkUnmoved, identityOf, isWithin, PathResolver } from './real-path';
import { planWatch, type WatchPlan } from './watch-plan';

/** Where a host's services keep their sockets. /tmp, the other such place, is replaced. */
const SOCKET_FOLDERS = ['/run', '/var/run'];

/** Batch Eval and git's helper run these inside the sandbox, and an AppImage has them under the host's /tmp. */
const EVAL_PROGRAMS = [
  RUNTIME_PATH,
  builtFile('eval-batch.cjs'),
  builtFile('git-relay.cjs'),
].filter((path) => path !== '/tmp');

/** NixOS and Guix reach every program through these links. */
const SYSTEM_LINKS = ['/run/current-system', '/run/opengl-driver'];

/** Often a link into /run. */
const NAME_SERVERS = '/etc/resolv.conf';

export interface LayoutRequest {
  workspace: string;
  authority: Authority;
  env: Record<string, string>;
  guarded?: GuardedPaths;
  temp: string;
  /** The repository's own caches. Absent in a rehearsal. */
  caches: string | undefined;
  /** Real folders of PATH, to keep in sight. */
  programFolders?: string[];
  /** What a confined client gets beyond a command, such as its own state. */
  further?: { effect: Effect; path: string }[];
  /** The programs that confine the command. */
  init: string;
  bwrap: string;
}

/** The filesystem that one command gets. */
export interface Layout {
  plan: Mount[];
  watch: WatchPlan;
  paths: ProtectedPaths;
  configured: ConfiguredPaths;
}

function checkGrant(grant: PathGrant, paths: ProtectedPaths, resolver: PathResolver): Rule {
  const { path, identity, scope } = grant;
  const refusal = grantRefusal(paths, path, grant.access);
  if (refusal) throw new Error(refusal);
  const real = resolver.resolve(path);
  if (real.kind === 'missing') throw new Error(`The granted path ${path} no longer exists.`);
  const isFolder = scope === 'tree' || scope === 'git';
  const isSame = real.path === path && (real.kind === 'folder') === isFolder;
  if (!isSame || (identity && identityOf(path) !== identity)) {
    throw new Error(`${path} was replaced after it was approved. Ask for it again.`);
  }
  // Connecting needs no writable mount, and the socket's mode should stay as it is.
  const writes = grant.access === 'write' && scope !== 'socket';
  return { path, identity, isFolder, effect: writes ? 'open-for-writing' : 'open-for-reading' };
}

function workspaceRule(
  { workspace, authority }: LayoutRequest,
  paths: ProtectedPaths,
  containers: string[],
  resolver: PathResolver,
): Rule {
  const { path, kind } = resolver.resolve(workspace);
  if (kind !== 'folder') throw new Error(`The workspace ${workspace} is gone, or is no folder.`);
  const refusal = grantRefusal(paths, path, 'read');
  if (refusal) throw new Error(`${refusal} Choose another workspace.`);
  const isWatchdecks = paths.neverWritable.some(
    (folder) => isWithin(path, folder) && !containers.includes(folder),
  );
  const writes = authority.tier !== 'read-only' && !isWatchdecks;
  return { path, isFolder: true, effect: writes ? 'open-for-writing' : 'open-for-reading' };
}

/** A linked worktree's git data must be in sight, even where it lies under the host's /tmp. */
function sharedGitData(workspace: string): string[] {
  const repository = findRepository(workspace);
  return repository && isLinkedWorktree(repository) ? [repository.commonDir] : [];
}

/** Looks at the host once, and works out the mounts. Only a configured pattern makes it search. */
export function layOut(sources: ProtectionSources, request: LayoutRequest): Layout {
  const { places } = sources;
  const resolver = new PathResolver();
  const realPath = (name: string): string => resolver.resolve(name).path;
  const rules = (effect: Effect, names: string[]): Rule[] =>
    names.flatMap((name) => {
      const { path, kind, blockedAt } = resolver.resolve(name);
      // The command could make that folder searchable again, so all of it takes the protection.
      if (blockedAt && (effect === 'hide' || effect === 'make-read-only')) {
        return { path: blockedAt, effect, isFolder: true };
      }
      return kind === 'missing' ? [] : { path, effect, isFolder: kind === 'folder' };
    });

  const { workspace } = request;
  checkUnmoved('The workspace', workspace, resolver);
  for (const folder of [request.temp, request.caches]) {
    if (folder)
      checkUnmoved('The folder', join(realPath(dirname(folder)), basename(folder)), resolver);
  }
  const configured = configuredPaths(sources.config.current, workspace, places.home);
  const { network, paths: grants } = request.authority.grants;
  const named = namedProtectedPaths(sources, workspace, request.env, configured);
  named.neverWritable.push(request.bwrap);
  for (const { path } of grants.filter((grant) => grant.scope === 'git')) {
    named.readOnly.push(...gitControlPaths({ gitDir: path, commonDir: path }, places.home));
  }
  const paths = resolveProtectedPaths(named, resolver);
  // A workspace strictly inside one of these touches nothing of Watchdeck's.
  const containers = [places.config, installationRoot].map(realPath);
  const openable = (names: string[]): string[] =>
    names.filter((name) => !grantRefusal(paths, realPath(name), 'read'));
  const isUnprotected = (path: string): boolean =>
    !paths.unreadable.some((store) => isWithin(path, store));
  // A command could point a link in the workspace at a credential store.
  const exceptions = named.readable.filter(
    (name) => !resolver.resolve(name).links.some((link) => isWithin(link.path, workspace)),
  );

  const cachesEffect =
    request.authority.tier === 'read-only' ? 'open-for-reading' : 'open-for-writing';
  const plan = planMounts({
    temp: realPath(request.temp),
    links: SYSTEM_LINKS.flatMap((name) => resolver.resolve(name).links.slice(0, 1)),
    rules: [
      ...rules('hide', SOCKET_FOLDERS),
      ...rules('open-for-reading', [request.init, ...(network === true ? [NAME_SERVERS] : [])]),
      ...rules('open-for-reading', openable([...EVAL_PROGRAMS, ...sharedGitData(workspace)])),
      ...rules('open-for-reading', openable(request.programFolders ?? []).filter(isUnprotected)),
      workspaceRule(request, paths, containers, resolver),
      ...rules('make-read-only', named.readOnly),
      ...rules('hide', named.unreadable),
      ...rules('open-for-reading', openable(exceptions)),
      ...rules('make-read-only', request.guarded?.readOnly ?? []),
      ...rules('hide', request.guarded?.unreadable ?? []),
      ...grants.map((grant) => checkGrant(grant, paths, resolver)),
      ...(request.further ?? []).flatMap(({ effect, path }) => rules(effect, [path])),
      ...rules('make-read-only', named.neverWritable),
      ...rules('hide', named.sealed),
      ...rules('open-for-writing', [request.temp]),
      ...rules(cachesEffect, request.caches ? [request.caches] : []),
    ],
  });
  const watch = planWatch({ named, configured, workspace, grants }, plan, resolver);
  return { plan, paths, watch, configured };
}
