import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Places } from '../../../base/runtime/places';
import { findRepository, isLinkedWorktree } from '../git-repository';
import { realPathOf } from '../real-path';
import { CARGO } from './known-caches';

/** Where one repository's caches are kept. */
export interface CacheFolders {
  id: string;
  /** What the variables lead to. Commands can write all of it. */
  fallback: string;
  /** The overlays' changes, and Watchdeck's records. No command sees it. */
  layers: string;
  /** A file that names the repository. Its time is that of the last use. */
  ownerFile: string;
}

export function digestOf(path: string): string {
  return createHash('sha256').update(path).digest('hex').slice(0, 16);
}

/** The main working tree of a workspace's repository, or the workspace where it has none. */
export function cacheOwnerOf(workspace: string, home: string): string {
  const real = realPathOf(workspace);
  const repository = findRepository(real);
  // A repository of dotfiles would otherwise own every folder that has none.
  if (repository === undefined || repository.root === realPathOf(home)) return real;
  if (!isLinkedWorktree(repository)) return repository.root;
  const { commonDir } = repository;
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

export function cacheParents(places: Places): { fallback: string; layers: string } {
  return { fallback: join(places.cache, 'packages'), layers: join(places.cache, 'layers') };
}

export function cacheFoldersOf(places: Places, id: string): CacheFolders {
  const parents = cacheParents(places);
  const layers = join(parents.layers, id);
  return { id, fallback: join(parents.fallback, id), layers, ownerFile: join(layers, 'owner') };
}

export function makeCacheFolders(places: Places, workspace: string): CacheFolders {
  const owner = cacheOwnerOf(workspace, places.home);
  const folders = cacheFoldersOf(places, digestOf(owner));
  if (existsSync(folders.ownerFile)) {
    const now = new Date();
    utimesSync(folders.ownerFile, now, now);
  } else {
    mkdirSync(folders.layers, { recursive: true, mode: 0o700 });
    writeFileSync(folders.ownerFile, owner);
  }
  const isNew = mkdirSync(folders.fallback, { recursive: true, mode: 0o700 }) !== undefined;
  // Cargo has no variable for its downloads alone, so its settings must move along with them.
  const cargoSettings = join(places.home, '.cargo', 'config.toml');
  if (isNew && existsSync(cargoSettings)) {
    mkdirSync(join(folders.fallback, CARGO.name));
    symlinkSync(cargoSettings, join(folders.fallback, CARGO.name, 'config.toml'));
  }
  return folders;
}
