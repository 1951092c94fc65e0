import { isUtf8 } from 'node:buffer';
import { chmodSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { KIB } from '@shared/limits';
import { readPlainBytes } from '../../base/runtime/plain-file';
import { findRepository } from '../../engine/sandbox/git-repository';
import { type Power, widens } from '../../engine/sandbox/powers';
import { entryAt, isWithin, pathsBetween, realPathOf } from '../../engine/sandbox/real-path';
import type { WatchedName, WatchPlan } from '../../engine/sandbox/watch-plan';
import { filePowers } from './file-powers';
import { isClosed, type Place, placeOf, placesInside, projectPlaces } from './places';

const MAX_FILE_BYTES = 256 * KIB;
const MAX_ENTRIES_OF_A_PLACE = 1000;
const MAX_LINK_DEPTH = 2;
/** Folders in these roles are one finding, whatever they hold. */
const JUDGED_WHOLE = ['watchdeck', 'credentials', 'configured'];

/** What lay at a path at one moment. */
export interface Content {
  /** Differs after any change. */
  stamp: string;
  powers: Power[];
  /** Absent for secrets, and for what is not a small text file. */
  text?: string;
  mode?: number;
  link?: string;
}

export interface Sighting {
  place: Place;
  /** The folder that holds the `.git` or the client's settings. */
  project: string;
  stamp: string;
  /** For a file in a project that was searched for: when it came to be where it is. */
  arrivedAt?: number;
  /** For a protected link that was replaced: where it led. */
  formerLink?: string;
  read(): Content;
}

export function stampOf(stats: Stats | undefined): string {
  if (stats === undefined) return 'missing';
  return stats.isDirectory() ? `${stats.ino}` : `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
}

/** A command could otherwise hide a file from the survey with `chmod`. */
function makeSearchable(folder: string, stats: Stats): void {
  const isLocked = stats.isDirectory() && (stats.mode & 0o500) !== 0o500;
  if (isLocked && stats.uid === process.getuid?.()) chmodSync(folder, stats.mode | 0o500);
}

/** Finds, in one command's watch plan, every file whose content git or a client would act on. */
export class Survey {
  private readonly found = new Map<string, Sighting>();

  constructor(
    private readonly plan: WatchPlan,
    private readonly linkDepth = 0,
  ) {}

  all(): Map<string, Sighting> {
    for (const watched of this.plan.names) this.visitName(watched);
    for (const place of projectPlaces(this.plan)) this.walk(place, 0);
    return this.found;
  }

  /** All that a place can do, with whatever lies inside it or behind a link there. */
  powersAt(place: Place): Power[] {
    if (this.linkDepth >= MAX_LINK_DEPTH) return [];
    const inner = new Survey(
      { names: [], folders: this.plan.folders, closed: [] },
      this.linkDepth + 1,
    );
    inner.walk({ ...place, path: realPathOf(place.path) });
    return [...inner.found.values()].flatMap((sighting) => sighting.read().powers);
  }

  private add(sighting: Sighting): void {
    if (!this.found.has(sighting.place.path)) this.found.set(sighting.place.path, sighting);
  }

  private visitName(watched: WatchedName): void {
    const { path, root, link_target: formerLink } = watched;
    const place = placeOf(watched);
    // Never through a link, or a command could have any file on the host moved.
    for (const folder of [root, ...pathsBetween(root, path)]) {
      const stats = entryAt(folder);
      if (stats === undefined || (folder === root && !stats.isDirectory())) return;
      if (stats.isSymbolicLink()) {
        this.addRedirection(folder, place);
        return;
      }
      makeSearchable(folder, stats);
    }
    if (formerLink === undefined) this.walk(place);
    else if (!entryAt(path)?.isSymbolicLink() || readlinkSync(path) !== formerLink) {
      this.addRedirection(path, { ...place, path: watched.name ?? path }, formerLink);
    }
  }

  /** Something at `path` now decides where the protected `place` leads. */
  private addRedirection(path: string, place: Place, formerLink?: string): void {
    const stats = entryAt(path);
    const stamp = stampOf(stats);
    const read = (): Content => {
      const link = stats?.isSymbolicLink() ? readlinkSync(path) : undefined;
      const what =
        link === undefined ? `it is no longer a link to ${formerLink}` : `a link to ${link}`;
      return { stamp, link, powers: [widens(what), ...this.powersAt(place)] };
    };
    this.add({ place: { ...place, path }, project: dirname(path), stamp, formerLink, read });
  }

  private walk(top: Place, searchedAt?: number): void {
    const project = dirname(top.path);
    const queue = [{ place: top, movedAt: searchedAt }];
    for (const [index, { place, movedAt }] of queue.entries()) {
      if (index === MAX_ENTRIES_OF_A_PLACE) {
        const content = { stamp: 'crowded', powers: [widens('too many files to check them all')] };
        this.add({ place: top, project, stamp: content.stamp, read: () => content });
        return;
      }
      const isSkipped = searchedAt !== undefined && isClosed(this.plan, place.path);
      const stats = isSkipped ? undefined : entryAt(place.path);
      if (stats === undefined) continue;
      const arrivedAt = movedAt === undefined ? undefined : Math.max(movedAt, stats.ctimeMs);
      if (!stats.isDirectory() || JUDGED_WHOLE.includes(place.role)) {
        const read = (): Content => this.read(place, stats);
        this.add({ place, project, stamp: stampOf(stats), arrivedAt, read });
        continue;
      }
      // A git folder's own time moves with every git command, and says nothing of its files.
      const inherited = place.role.startsWith('git-folder') ? movedAt : arrivedAt;
      for (const inner of this.list(place, stats)) queue.push({ place: inner, movedAt: inherited });
    }
  }

  private list(place: Place, stats: Stats): Place[] {
    try {
      makeSearchable(place.path, stats);
      return placesInside(place);
    } catch {
      // It was removed just now, or is another user's.
      return [];
    }
  }

  private read(place: Place, stats: Stats): Content {
    const stamp = stampOf(stats);
    if (stats.isSymbolicLink()) {
      const link = readlinkSync(place.path);
      return { stamp, link, powers: [widens(`a link to ${link}`), ...this.powersAt(place)] };
    }
    if (place.role === 'credentials' || stats.isDirectory()) {
      return { stamp, powers: filePowers(place, '') };
    }
    const bytes = readPlainBytes(place.path, { maxBytes: MAX_FILE_BYTES });
    if (bytes === undefined) return { stamp, powers: this.unjudged(place, stats) };
    const text = bytes.toString();
    const powers =
      place.role === 'git-folder' ? this.pointerPowers(place) : filePowers(place, text);
    if (stats.nlink > 1) powers.push(widens('a second name, through which it can be changed'));
    return { stamp, powers, text: isUtf8(bytes) ? text : undefined, mode: stats.mode & 0o777 };
  }

  /** Content that cannot be read counts for as much as its place allows. */
  private unjudged(place: Place, stats: Stats): Power[] {
    const isSettings = place.role !== 'client' || filePowers(place, '!`?`').length > 0;
    const kind = stats.isFile() && place.role !== 'configured' ? 'runs' : 'widens';
    return isSettings
      ? [{ kind, what: `too large or not readable, so not checked (${stampOf(stats)})` }]
      : [];
  }

  /** A `.git` file has the powers of the git folder that it names, unless that is watched itself. */
  private pointerPowers(place: Place): Power[] {
    const path = findRepository(dirname(place.path))?.commonDir;
    if (path === undefined || path === place.path) return [];
    const isWritable = this.plan.folders.some((folder) => isWithin(path, folder));
    const isJudged = [...this.found.keys()].some((file) => isWithin(file, path));
    if (!isWritable || isJudged || isClosed(this.plan, join(path, 'config'))) return [];
    return this.powersAt({ ...place, path });
  }
}
