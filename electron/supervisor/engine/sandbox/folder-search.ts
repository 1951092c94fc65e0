import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt } from './real-path';

/** Packages and git's data hold most of a workspace's folders, and none of the user's own files. */
const NEVER_ENTERED = new Set(['.git', 'node_modules']);
/** File times are coarse, so a folder that changed just now can change again with the same time. */
const SETTLED_AFTER_MS = 50;
const MAX_REMEMBERED_FOLDERS = 30_000;

export interface Listing {
  path: string;
  names: Set<string>;
  /** The names that are folders, and not links to one. */
  folders: string[];
  /** It is the user's own, and its mode keeps them out until they change it. */
  isLocked: boolean;
}

export interface SearchLimits {
  /** How many levels of folders below the top are listed. */
  depth: number;
  folders: number;
  enters?(path: string, name: string): boolean;
}

const remembered = new Map<string, { stamp: string; listing: Listing }>();

/** An unchanged folder costs one `lstat`. */
function list(path: string): Listing | undefined {
  const stats = entryAt(path);
  if (!stats?.isDirectory()) return undefined;
  const stamp = `${stats.ino}:${stats.ctimeMs}`;
  const known = remembered.get(path);
  if (known?.stamp === stamp) return known.listing;

  const isOwn = stats.uid === process.getuid?.();
  const isLocked = isOwn && (stats.mode & 0o500) !== 0o500;
  const listing: Listing = { path, names: new Set(), folders: [], isLocked };
  try {
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      listing.names.add(entry.name);
      if (entry.isDirectory()) listing.folders.push(entry.name);
    }
  } catch {
    return listing;
  }
  if (remembered.size >= MAX_REMEMBERED_FOLDERS) remembered.clear();
  if (Date.now() - stats.ctimeMs > SETTLED_AFTER_MS) remembered.set(path, { stamp, listing });
  return listing;
}

/** Lists a folder and those below it, nearest first and through no link. */
export function searchFolders(
  top: string,
  limits: SearchLimits,
): { listings: Listing[]; isComplete: boolean } {
  const listings: Listing[] = [];
  const queue = [{ path: top, depth: 0 }];
  let isComplete = true;
  for (const { path, depth } of queue) {
    const listing = list(path);
    if (listing === undefined) continue;
    listings.push(listing);
    if (depth === limits.depth) continue;
    for (const name of listing.folders) {
      if (queue.length >= limits.folders) {
        isComplete = false;
        break;
      }
      const inner = join(path, name);
      const isEntered = !NEVER_ENTERED.has(name) && (limits.enters?.(inner, name) ?? true);
      if (isEntered) queue.push({ path: inner, depth: depth + 1 });
    }
  }
  return { listings, isComplete };
}
