import type { Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type Entry,
  type EntryStore,
  inodeOf,
} from '../../../base/history/checkpoints/entry-store';
import {
  type FileState,
  isCoveredFolder,
  isSameState,
  type Omission,
  type Transition,
} from '../../../base/history/checkpoints/file-state';
import type { Coverage } from './coverage';
import { codeOf, OpenFolder, permissionsOf, versionOf } from './open-folder';
import { childOf, folderOf, nameOf, toText } from './paths';
import type { Store } from './store';
import type { TouchedPaths } from './touched-paths';

const MAX_VISITS = 1_000_000;
/** Other workspaces and the operator's questions get their turn this often. */
const SLICE_MS = 25;
/** Each slice's commit writes much of the index of contents again, so few and long ones are quicker. */
const SLICE_ALONE_MS = 250;
const FOLDERS_AT_ONCE = 200;
/** Times come from a coarse clock, so a second write this soon may leave the version as it is. */
const CLOCK_TICK_MS = 50;
const WHOLE_SECONDS_TICK_MS = 2100;

export interface ScanParts {
  root: string;
  store: Store;
  entries: EntryStore;
  coverage: Coverage;
  touched: TouchedPaths | undefined;
  signal: AbortSignal;
  /** Whether an action is open, which gets the differences. */
  isAttributing: boolean;
  /** Whether no other workspace is at work. */
  isAlone(): boolean;
  /** Hears each difference, inside the transaction that stores it. */
  found(transition: Transition): void;
}

function mayChangeUnseen({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? WHOLE_SECONDS_TICK_MS : CLOCK_TICK_MS);
}

function isFileError(error: unknown): boolean {
  return /^E[A-Z]+$/.test(codeOf(error) ?? '');
}

/** One pass that brings a workspace's stored state up to date, and keeps the new contents. */
export class Scan {
  /** A place that could not be read. What is stored for it stays as it was. */
  gap: string | undefined;
  lackedRoom = false;
  private readonly foldersToList: string[] = [];
  private readonly listed = new Set<string>();
  /** Other names of files that were written, which get no event of their own. */
  private readonly otherNames = new Set<string>();
  private visits = 0;
  private isWhole = false;

  constructor(private readonly parts: ScanParts) {}

  /** Looks at these paths and at all beneath them, or without any, at the whole workspace. */
  async run(paths: string[] | undefined): Promise<void> {
    this.isWhole = paths === undefined;
    if (paths === undefined) this.foldersToList.push('');
    else if (paths.length > 0) await this.inSlices(this.visitPaths(paths));
    while (this.foldersToList.length > 0) {
      const folders = this.foldersToList.splice(-FOLDERS_AT_ONCE);
      await this.parts.touched?.watch(folders);
      await this.inSlices(this.listFolders(folders));
    }
    if (this.otherNames.size > 0) await this.inSlices(this.visitPaths([...this.otherNames]));
  }

  private async inSlices(work: Generator<void>): Promise<void> {
    const slice = (): boolean => {
      const deadline = performance.now() + (this.parts.isAlone() ? SLICE_ALONE_MS : SLICE_MS);
      while (!work.next().done) if (performance.now() > deadline) return false;
      return true;
    };
    try {
      for (;;) {
        this.parts.signal.throwIfAborted();
        if (this.parts.store.write(slice)) return;
        await nextTurn();
      }
    } finally {
      // Closes the folder that it holds.
      work.return(undefined);
    }
  }

  /** Folders come before their contents, so that what lay in a removed one is passed over. */
  private *visitPaths(paths: string[]): Generator<void> {
    const namesByFolder = new Map<string, string[]>();
    for (const path of paths) {
      const names = namesByFolder.get(folderOf(path)) ?? [];
      names.push(nameOf(path));
      namesByFolder.set(folderOf(path), names);
    }
    for (const folder of [...namesByFolder.keys()].sort()) {
      const state = this.parts.entries.find(folderOf(folder), nameOf(folder))?.state;
      if (folder !== '' && !isCoveredFolder(state)) continue;
      yield* this.visitFolder(folder, namesByFolder.get(folder));
    }
  }

  private *listFolders(folders: string[]): Generator<void> {
    for (const folder of folders) yield* this.visitFolder(folder, undefined);
  }

  /** Without names, it visits all that is there and all that was. */
  private *visitFolder(path: string, names: string[] | undefined): Generator<void> {
    const { root, entries } = this.parts;
    let folder: OpenFolder | undefined;
    try {
      folder = OpenFolder.open(root, path);
      if (folder === undefined) return yield* this.forgetContents(path, true);
      const stored = names ? undefined : new Set(entries.namesIn(path));
      for (const name of names ?? new Set([...(stored ?? []), ...folder.names()])) {
        const earlier = stored?.has(name) === false ? undefined : entries.find(path, name);
        yield* this.visit(folder, childOf(path, name), earlier, names !== undefined);
      }
    } catch (error) {
      if (!isFileError(error)) throw error;
      this.gap ??= `${toText(path) || '.'}/ could not be read (${codeOf(error)}).`;
    } finally {
      folder?.close();
    }
  }

  private *visit(
    folder: OpenFolder,
    path: string,
    earlier: Entry | undefined,
    wasTouched: boolean,
  ): Generator<void> {
    const { entries, found } = this.parts;
    if (++this.visits > MAX_VISITS) {
      throw new Error(`it has more than ${MAX_VISITS.toLocaleString('en')} files`);
    }
    const [folderPath, name] = [folderOf(path), nameOf(path)];
    const entry = this.read(folder, path, earlier, wasTouched);
    const [before, after] = [earlier?.state, entry?.state];
    // What is merely left out from now on was not deleted.
    if (isCoveredFolder(before) && !isCoveredFolder(after)) {
      yield* this.forgetContents(path, after?.type !== 'folder');
    }
    if (entry === undefined) entries.remove(folderPath, name);
    else if (entry !== earlier) entries.save(folderPath, name, entry);
    if (!isSameState(before, after)) found({ path, before, after });
    if (isCoveredFolder(after) && !this.listed.has(path)) {
      this.listed.add(path);
      this.foldersToList.push(path);
    }
    yield;
  }

  private read(
    folder: OpenFolder,
    path: string,
    earlier: Entry | undefined,
    wasTouched: boolean,
  ): Entry | undefined {
    const stats = folder.stats(nameOf(path));
    if (stats?.isFile()) return this.readFile(folder, path, stats, earlier, wasTouched);
    let state: FileState;
    if (stats?.isSymbolicLink()) {
      state = { type: 'link', target: folder.linkTarget(nameOf(path)) };
    } else if (stats?.isDirectory()) {
      const omitted = this.isLeftOut(path, earlier?.state) ? 'left_out' : undefined;
      state = { type: 'folder', mode: permissionsOf(stats), omitted };
    } else {
      return undefined;
    }
    const isSame = JSON.stringify(state) === JSON.stringify(earlier?.state);
    return isSame ? earlier : { state, recheck: false };
  }

  /** During an action a left-out folder stays so, or all that it holds would count as created. */
  private isLeftOut(path: string, earlier: FileState | undefined): boolean {
    const staysOut = earlier?.type === 'folder' && earlier.omitted && this.parts.isAttributing;
    return Boolean(staysOut) || this.parts.coverage.leavesOutFolder(path);
  }

  private readFile(
    folder: OpenFolder,
    path: string,
    stats: Stats,
    earlier: Entry | undefined,
    wasTouched: boolean,
  ): Entry {
    const { entries, store, coverage } = this.parts;
    const version = versionOf(stats);
    const file = { type: 'file', mode: permissionsOf(stats), size: stats.size, version } as const;
    const omit = (omitted: Omission): Entry => ({ state: { ...file, omitted }, recheck: true });
    if (stats.nlink > 1 && !this.isWhole) {
      for (const other of entries.pathsOfInode(inodeOf(version))) this.otherNames.add(other);
    }
    if (coverage.leavesOutFile(path)) return omit('left_out');
    if (stats.size > store.settings.max_file_bytes) return omit('too_large');
    const isUnchanged = earlier?.state.type === 'file' && earlier.state.version === version;
    if (isUnchanged && !earlier.recheck && !wasTouched) return earlier;
    const recheck = mayChangeUnseen(stats);
    let bytes: Buffer;
    try {
      bytes = folder.read(nameOf(path), stats.size);
    } catch {
      return omit('unreadable');
    }
    const hash = store.keep(bytes);
    if (hash !== undefined) return { state: { ...file, size: bytes.length, hash }, recheck };
    this.lackedRoom = true;
    return omit('no_room');
  }

  private *forgetContents(folder: string, wasDeleted: boolean): Generator<void> {
    const { entries, touched, found } = this.parts;
    touched?.unwatch(folder);
    for (const name of entries.namesIn(folder)) {
      const path = childOf(folder, name);
      const before = entries.find(folder, name)?.state;
      if (isCoveredFolder(before)) yield* this.forgetContents(path, wasDeleted);
      entries.remove(folder, name);
      if (wasDeleted) found({ path, before, after: undefined });
      yield;
    }
  }
}
