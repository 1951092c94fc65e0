import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { expandHome } from '../../base/config/fields';
import type { Config } from '../../base/config/schema';
import { installationRoot } from '../../base/runtime/installation';
import type { Places } from '../../base/runtime/places';
import {
  AGENT_CLIENT_SETTINGS,
  CREDENTIAL_STORES,
  CREDENTIAL_VARIABLES,
  MOVABLE_FOLDERS,
  READABLE_IN_STORES,
} from './built-in-protections';
import { configuredPaths } from './configured-paths';
import { findRepository, gitControlPaths } from './git-repository';
import { entryAt, isWithin, PathResolver } from './real-path';
import { WSL_PATHS } from './wsl';

/** Absolute paths, present or not. A grant opens one only by naming it or something inside it. */
export interface ProtectedPaths {
  /** Watchdeck's state, sockets, and other sessions' folders. Nothing opens these. */
  sealed: string[];
  /** Watchdeck's configuration and programs. Nothing makes these writable. */
  neverWritable: string[];
  /** Credential stores. */
  unreadable: string[];
  /** Exceptions inside `unreadable`. */
  readable: string[];
  /** The workspace's git data, git's hooks and configuration, and agent clients' settings. */
  readOnly: string[];
}

export interface ProtectionSources {
  places: Places;
  config: { current: Config };
}

/** What Watchdeck's scripts run on. Electron needs the libraries and data beside its program. */
export const RUNTIME_PATH = process.versions.electron
  ? dirname(process.execPath)
  : process.execPath;

function installationPaths(): string[] {
  const parts = ['out', 'build', 'node_modules'].map((name) => join(installationRoot, name));
  return [installationRoot, ...parts, RUNTIME_PATH];
}

function operatorFiles({ policy_file, reviewer }: Config, places: Places): string[] {
  // The reviewer is often a script among an interpreter's arguments.
  const named = [...(policy_file ? [policy_file] : []), ...(reviewer?.command ?? [])]
    .map((word) => expandHome(word, places.home))
    .filter((path) => isAbsolute(path) && !entryAt(path)?.isDirectory());
  // Each may be a link to a file elsewhere.
  const own = ['config.yml', 'tasks.yml', 'hosts.json'].map((name) => join(places.config, name));
  return [...own, ...named];
}

function credentialStores(home: string, env: Record<string, string>): string[] {
  const moved = CREDENTIAL_VARIABLES.flatMap((name) => env[name]?.split(delimiter) ?? []);
  for (const [variable, usual] of Object.entries(MOVABLE_FOLDERS)) {
    const folder = env[variable];
    if (!folder || folder === join(home, usual)) continue;
    const inside = CREDENTIAL_STORES.filter((name) => name.startsWith(`${usual}/`));
    moved.push(...inside.map((name) => join(folder, name.slice(usual.length))));
  }
  // HISTFILE is often /dev/null.
  return [
    ...CREDENTIAL_STORES.map((name) => join(home, name)),
    ...WSL_PATHS,
    ...moved.filter((path) => isAbsolute(path) && !isWithin(home, path) && !isWithin(path, '/dev')),
  ];
}

function workspaceControls(workspace: string, home: string): string[] {
  // With a HEAD beside them, git takes the workspace's own files for a repository's configuration.
  const names = ['.git', 'HEAD', ...AGENT_CLIENT_SETTINGS].map((name) => join(workspace, name));
  const repository = findRepository(workspace);
  if (!repository) return names;
  const gitFolders = [join(repository.root, '.git'), repository.commonDir];
  return [...names, ...gitFolders, ...gitControlPaths(repository, home)];
}

/** The protected paths as they are named, with their links unresolved. */
export function namedProtectedPaths(
  { places, config }: ProtectionSources,
  workspace: string,
  env: Record<string, string>,
  configured = configuredPaths(config.current, workspace, places.home),
): ProtectedPaths {
  const { home } = places;
  const exceptions = configured.except;
  const inForce = (path: string): boolean => !exceptions.includes(path);
  return {
    sealed: [places.state, places.runtime, places.cache],
    neverWritable: [
      places.config,
      ...operatorFiles(config.current, places),
      ...installationPaths(),
    ],
    unreadable: [...credentialStores(home, env), ...configured.unreadable].filter(inForce),
    readable: [...READABLE_IN_STORES.map((name) => join(home, name)), ...exceptions],
    readOnly: [...workspaceControls(workspace, home), ...configured.readOnly].filter(inForce),
  };
}

/** The protected paths of a workspace, each as its real target. */
export function protectedPaths(
  sources: ProtectionSources,
  workspace: string,
  env: Record<string, string> = {},
): ProtectedPaths {
  return resolveProtectedPaths(namedProtectedPaths(sources, workspace, env), new PathResolver());
}

export function resolveProtectedPaths(
  named: ProtectedPaths,
  resolver: PathResolver,
): ProtectedPaths {
  const real = (paths: string[]): string[] => [
    ...new Set(paths.map((path) => resolver.resolve(path).path)),
  ];
  return {
    sealed: real(named.sealed),
    neverWritable: real(named.neverWritable),
    unreadable: real(named.unreadable),
    readable: real(named.readable),
    readOnly: real(named.readOnly),
  };
}

/** Why no grant may open a real path, if so. */
export function grantRefusal(
  paths: ProtectedPaths,
  path: string,
  access: 'read' | 'write',
): string | undefined {
  const isUnder = (folders: string[]): boolean => folders.some((folder) => isWithin(path, folder));
  if (isUnder(paths.sealed)) return `${path} holds Watchdeck's own state, which no grant opens.`;
  if (path === '/dev' || isUnder(['/proc', '/dev/pts'])) {
    return `${path} leads to the host's processes and terminals, which no grant opens.`;
  }
  if (access === 'write' && isUnder(paths.neverWritable)) {
    return `${path} is part of Watchdeck's configuration or installation, which no grant makes writable.`;
  }
  return undefined;
}
