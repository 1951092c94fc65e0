import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheLocation, CacheLocations } from './cache-locations';
import { PNPM, PNPM_STORE } from './known-caches';

type Variables = Record<string, string>;

export interface Fallback {
  /** Holds a folder for each cache that has to move. */
  root: string;
  /** Whether the command can write this folder at its usual path. */
  isWritable(folder: string): boolean;
  /** A filled folder that serves the command better than an empty one, though it is read-only. */
  readOnlyFolderOf(location: CacheLocation): string | undefined;
}

/** The folder that a tool has to write first. */
function mainFolderOf({ cache, folder }: CacheLocation): string {
  return cache.parts?.[0] ? `${folder}/${cache.parts[0]}` : folder;
}

/** An install into a moved folder would succeed, and the old program would go on running. */
function keepInstalls({ cache, folder }: CacheLocation): Variables {
  if (!cache.installs || !existsSync(join(folder, 'bin'))) return {};
  return { [cache.installs.variable]: join(folder, cache.installs.part) };
}

/** Moves each cache that the command could not write, unless somebody has chosen its place. */
export function cacheVariables(locations: CacheLocations, fallback: Fallback): Variables {
  const variables: Variables = {};
  for (const location of locations.all()) {
    if (location.chosenBy || fallback.isWritable(mainFolderOf(location))) continue;
    const { variable, prefix = '', name } = location.cache;
    const folder = fallback.readOnlyFolderOf(location) ?? `${fallback.root}/${name}`;
    variables[variable] = prefix + folder;
    Object.assign(variables, keepInstalls(location));
  }
  // Playwright installs whole browsers in the host's cache, and would not find them in the new one.
  const browsers = locations.expand('$CACHE/ms-playwright');
  if (variables.XDG_CACHE_HOME && existsSync(browsers)) {
    variables.PLAYWRIGHT_BROWSERS_PATH = browsers;
  }
  return variables;
}

/**
 * pnpm starts a new store inside the workspace where it cannot link from a project in a subfolder
 * to its usual one. Only its own commands get this variable, as npm warns of it.
 */
export function pnpmStoreVariable(locations: CacheLocations): Variables | undefined {
  if (locations.of(PNPM_STORE).chosenBy) return undefined;
  return { [PNPM_STORE.variable]: mainFolderOf(locations.of(PNPM)) };
}
