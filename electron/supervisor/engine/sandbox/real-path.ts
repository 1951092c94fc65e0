import { lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, sep } from 'node:path';
import { WatchdeckError } from '@shared/errors';

/** The kernel's own bound on the links in one path. */
const MAX_LINKS = 40;

export interface Link {
  path: string;
  target: string;
}

export interface RealPath {
  /** Where the path leads, or would lead if it existed. */
  path: string;
  kind: 'folder' | 'file' | 'missing';
  /** The links on the way. Whoever can replace one decides where the path leads. */
  links: Link[];
  /** A folder on the way that cannot be searched, so that the rest is unknown. */
  blockedAt?: string;
}

export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep);
}

/** The second name that macOS has for every path of its data volume. */
const DATA_VOLUME = '/System/Volumes/Data';

/** macOS finds a file under any letter case. Paths are compared as text, so each gets one spelling. */
function ownSpelling(path: string): string {
  const spelled = realpathSync.native(path);
  if (!spelled.startsWith(`${DATA_VOLUME}/`)) return spelled;
  const usual = spelled.slice(DATA_VOLUME.length);
  const entry = entryAt(usual);
  const isSame = entry && !entry.isSymbolicLink() && identityOf(usual) === identityOf(spelled);
  return isSame ? usual : spelled;
}

/** Follows links as far as a path exists. It remembers what it saw, so make one for each use. */
export class PathResolver {
  private readonly seen = new Map<string, RealPath>();
  private depth = 0;

  resolve(path: string): RealPath {
    let real = this.seen.get(path);
    if (!real) {
      const parent = dirname(path);
      real =
        parent === path
          ? { path, kind: 'folder', links: [] }
          : this.step(this.resolve(parent), parse(path).base);
      this.seen.set(path, real);
    }
    return real;
  }

  private step(parent: RealPath, name: string): RealPath {
    const path = join(parent.path, name);
    const missing: RealPath = { ...parent, path, kind: 'missing' };
    if (parent.kind !== 'folder') return missing;
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats) return missing;
      if (!stats.isSymbolicLink()) {
        const spelled = process.platform === 'darwin' ? ownSpelling(path) : path;
        return {
          path: spelled,
          kind: stats.isDirectory() ? 'folder' : 'file',
          links: parent.links,
        };
      }
      return this.follow(parent, { path, target: readlinkSync(path) });
    } catch (error) {
      const blocked = (error as NodeJS.ErrnoException).code === 'EACCES';
      return blocked ? { ...missing, blockedAt: parent.path } : missing;
    }
  }

  private follow(parent: RealPath, link: Link): RealPath {
    const links = [...parent.links, link];
    if (this.depth >= MAX_LINKS) return { path: link.path, kind: 'missing', links };
    this.depth++;
    // Not `join`, which would fold a `..` that comes after another link.
    const target = this.resolve(
      isAbsolute(link.target) ? link.target : parent.path + sep + link.target,
    );
    this.depth--;
    return { ...target, links: [...new Set([...links, ...target.links])] };
  }
}

export function realPathOf(path: string): string {
  return new PathResolver().resolve(path).path;
}

/**
 * Throws where a folder that was fixed by its real path now leads elsewhere. A command of a session
 * in a folder above it can put a link in its place.
 */
export function checkUnmoved(subject: string, folder: string, resolver = new PathResolver()): void {
  const { path } = resolver.resolve(folder);
  if (path === folder) return;
  throw new WatchdeckError(
    'invalid_workspace',
    `${subject} ${folder} has been replaced by a link to ${path}, so nothing runs in it. Put the folder back, or start a new session in the right one.`,
  );
}

/** What a `PathGrant` records, so that the path cannot be swapped before the launch. */
export function identityOf(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** The entry itself, link or not. Undefined where it is missing or out of reach. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The paths strictly between a folder and a path inside it, outermost first. */
export function pathsBetween(folder: string, path: string): string[] {
  const between: string[] = [];
  for (let parent = dirname(path); parent.length > folder.length; parent = dirname(parent)) {
    between.unshift(parent);
  }
  return between;
}
