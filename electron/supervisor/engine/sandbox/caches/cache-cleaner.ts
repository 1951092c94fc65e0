import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { CacheCleanupReport, CacheSelection } from '@shared/api/storage';
import { randomId } from '../../../base/runtime/ids';
import type { Places } from '../../../base/runtime/places';
import { removeFolder } from '../session-folders';
import { cacheFoldersOf, cacheOwnerOf, cacheParents, digestOf } from './cache-folders';
import type { RepositoryCaches } from './repository-caches';
import { readSmallFile } from './small-files';

type Entry = CacheCleanupReport['caches'][number];

const BLOCK_BYTES = 512;
const CACHE_ID = /^[0-9a-f]{16}$/;

/** What a folder takes on the disk. It follows no link, and passes over what it cannot read. */
async function diskBytes(path: string, signal?: AbortSignal): Promise<number> {
  signal?.throwIfAborted();
  const stats = await lstat(path).catch(() => undefined);
  if (stats === undefined) return 0;
  let bytes = (stats.blocks * BLOCK_BYTES) / (stats.isDirectory() ? 1 : stats.nlink);
  const names = stats.isDirectory() ? await readdir(path).catch(() => []) : [];
  for (const name of names) bytes += await diskBytes(join(path, name), signal);
  return Math.round(bytes);
}

/** Shows and frees what repositories keep in their caches. The user's own are never touched. */
export class CacheCleaner {
  constructor(
    private readonly places: Places,
    private readonly caches: RepositoryCaches | undefined,
    /** Names the folders that have no record of their owner. */
    private readonly knownWorkspaces: () => string[],
  ) {}

  async clean(
    selection: CacheSelection,
    dryRun: boolean,
    signal?: AbortSignal,
  ): Promise<CacheCleanupReport> {
    const caches: Entry[] = [];
    for (const found of this.select(selection)) {
      const { fallback, layers } = cacheFoldersOf(this.places, found.id);
      const bytes = (await diskBytes(fallback, signal)) + (await diskBytes(layers, signal));
      const in_use = this.caches?.isInUse(found.id) ?? false;
      if (!dryRun && !in_use) this.moveAside(found.id);
      caches.push({ ...found, bytes, in_use });
    }
    // This also takes what a clean-up that was cut short left there.
    if (!dryRun) await this.emptyDiscarded();
    const bytes = caches.reduce((sum, entry) => sum + (entry.in_use ? 0 : entry.bytes), 0);
    return { dry_run: dryRun, bytes, caches: caches.sort((a, b) => b.bytes - a.bytes) };
  }

  private get discarded(): string {
    return join(this.places.cache, 'discarded');
  }

  private select({
    workspace,
    ids,
    used_before,
  }: CacheSelection): Omit<Entry, 'bytes' | 'in_use'>[] {
    const present = Object.values(cacheParents(this.places))
      .flatMap((parent) => (existsSync(parent) ? readdirSync(parent) : []))
      .filter((id) => CACHE_ID.test(id));
    const names = new Map(this.knownWorkspaces().map((path) => [digestOf(path), path]));
    const owners = workspace && [workspace, cacheOwnerOf(workspace, this.places.home)];
    return [...new Set(present)]
      .filter((id) => (!ids || ids.includes(id)) && (!owners || owners.map(digestOf).includes(id)))
      .map((id) => {
        const { ownerFile, fallback, layers } = cacheFoldersOf(this.places, id);
        const owner = readSmallFile(ownerFile) ?? names.get(id);
        const witness = [ownerFile, fallback].find((path) => existsSync(path)) ?? layers;
        const owner_exists = owner !== undefined && existsSync(owner);
        return { id, owner, owner_exists, used_at: Math.floor(statSync(witness).mtimeMs) };
      })
      .filter(({ used_at }) => used_before === undefined || used_at <= used_before);
  }

  /** In one step, so that a command which starts next finds no half of a cache. */
  private moveAside(id: string): void {
    this.caches?.letGo(id);
    mkdirSync(this.discarded, { recursive: true, mode: 0o700 });
    const { fallback, layers } = cacheFoldersOf(this.places, id);
    for (const folder of [fallback, layers].filter((path) => existsSync(path))) {
      renameSync(folder, join(this.discarded, randomId(12)));
    }
  }

  private async emptyDiscarded(): Promise<void> {
    for (const name of await readdir(this.discarded).catch(() => [])) {
      await removeFolder(join(this.discarded, name));
    }
  }
}
