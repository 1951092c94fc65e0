import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Tier } from '@shared/boundary';
import type { Places } from '../../base/runtime/places';
import type { SandboxSession } from './sandbox';

interface WritableFolders {
  temp: string;
  caches: string | undefined;
}

/** Where each package manager keeps its downloads, under the workspace's cache folder. */
const CACHE_VARIABLES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOMODCACHE: 'go-mod',
  CARGO_HOME: 'cargo',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  CCACHE_DIR: 'ccache',
};

/** Short, because programs make Unix sockets in it and their paths hold about 100 bytes. */
export function tempFolderOf(places: Places, sessionId: string): string {
  return join(places.cache, 'tmp', sessionId);
}

function cacheFolderOf(places: Places, workspace: string): string {
  const digest = createHash('sha256').update(workspace).digest('hex').slice(0, 16);
  return join(places.cache, 'packages', digest);
}

export function makeTempFolder(places: Places, sessionId: string): string {
  const folder = tempFolderOf(places, sessionId);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function makeCacheFolder(places: Places, workspace: string): string {
  const folder = cacheFolderOf(places, workspace);
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  // Cargo has no variable for its downloads alone, so its settings must move along with them.
  const cargoSettings = join(places.home, '.cargo', 'config.toml');
  if (isNew && existsSync(cargoSettings)) {
    mkdirSync(join(folder, CACHE_VARIABLES.CARGO_HOME));
    symlinkSync(cargoSettings, join(folder, CACHE_VARIABLES.CARGO_HOME, 'config.toml'));
  }
  return folder;
}

/** What a confined command can write besides its workspace. The read-only tier has no caches. */
export function makeWritableFolders(
  places: Places,
  session: SandboxSession,
  tier: Tier,
): WritableFolders {
  return {
    temp: makeTempFolder(places, session.id),
    caches: tier === 'read-only' ? undefined : makeCacheFolder(places, session.workspace),
  };
}

export async function removeTempFolder(places: Places, sessionId: string): Promise<void> {
  const folder = tempFolderOf(places, sessionId);
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(async () => {
    // Go, for one, leaves read-only folders.
    await promisify(execFile)('chmod', ['-R', 'u+rwx', folder]);
    await remove();
  });
}

/** A direct command keeps the host's caches, as a confined one may have tampered with its own. */
export function directEnvironment(
  env: Record<string, string>,
  temp: string,
): Record<string, string> {
  return { ...env, TMPDIR: temp };
}

export function confinedEnvironment(
  env: Record<string, string>,
  folders: WritableFolders & { home: string },
): Record<string, string> {
  const confined = directEnvironment(env, folders.temp);
  for (const name of ['TMP', 'TEMP', 'XDG_RUNTIME_DIR']) {
    if (name in env) confined[name] = folders.temp;
  }
  const caches = folders.caches ?? join(folders.temp, '.cache');
  for (const [name, folder] of Object.entries(CACHE_VARIABLES)) {
    confined[name] = join(caches, folder);
  }
  // Playwright installs whole browsers in the host's cache, and would not find them in the new one.
  const browsers = join(env.XDG_CACHE_HOME || join(folders.home, '.cache'), 'ms-playwright');
  if (existsSync(browsers)) confined.PLAYWRIGHT_BROWSERS_PATH ??= browsers;
  return confined;
}
