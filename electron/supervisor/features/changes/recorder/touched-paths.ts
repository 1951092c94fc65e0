import { statfsSync } from 'node:fs';
import { constants } from 'node:os';
import { childOf, toBytes } from './paths';
import type { Watcher, WatchListener } from './watcher';

/** Past this many, a scan of the whole workspace is about as quick, and needs no list. */
const MAX_TOUCHED = 200_000;
/** These tell that the folder is gone or closed, which the scan then finds for itself. */
const HARMLESS_ERRORS = (['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG'] as const).map(
  (name) => -constants.errno[name],
);
/** NFS, SMB, CIFS, SMB2, FUSE, 9P and Ceph have writers that inotify does not hear. */
const SHARED_FILE_SYSTEMS = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x1021997, 0xc36400,
];

export function canBeWatched(root: string): boolean {
  try {
    return process.platform === 'linux' && !SHARED_FILE_SYSTEMS.includes(statfsSync(root).type);
  } catch {
    return false;
  }
}

/** The places in one workspace that need a look. An event says where, and never what. */
export class TouchedPaths implements WatchListener {
  /** A folder could not be watched, as when the user's limit on watches is reached. */
  hasFailed = false;
  private touchedPaths = new Set<string>();
  private isComplete = false;
  private readonly folders = new Map<number, string>();
  private readonly watches = new Map<string, number>();

  constructor(
    private readonly root: string,
    readonly watcher: Watcher,
  ) {
    watcher.listeners.add(this);
  }

  /** All that was touched since the last call, or undefined where that is not known. */
  async take(): Promise<string[] | undefined> {
    await this.watcher.catchUp();
    const isKnown = this.isComplete && this.watcher.isAlive && this.watches.has('');
    const paths = isKnown ? [...this.touchedPaths] : undefined;
    this.touchedPaths = new Set();
    this.isComplete = true;
    return paths;
  }

  /** Call it before listing the folders, so that nothing falls between the list and the watch. */
  async watch(folders: string[]): Promise<void> {
    const paths = folders.map((folder) => `${toBytes(this.root)}/${folder}`);
    const watches = await this.watcher.watch(this, paths);
    const earlierWatches = folders.flatMap((folder) => this.watches.get(folder) ?? []);
    for (const watch of earlierWatches) this.dropped(watch);
    folders.forEach((folder, index) => {
      const watch = watches[index] ?? 0;
      if (watch > 0) {
        // A folder that was moved keeps its watch, under its new name.
        this.dropped(watch);
        this.folders.set(watch, folder);
        this.watches.set(folder, watch);
      } else if (!HARMLESS_ERRORS.includes(watch)) {
        this.hasFailed = true;
      }
    });
    for (const watch of earlierWatches) {
      if (!this.folders.has(watch)) this.watcher.unwatch(this, watch);
    }
  }

  unwatch(folder: string): void {
    const watch = this.watches.get(folder);
    if (watch === undefined) return;
    this.dropped(watch);
    this.watcher.unwatch(this, watch);
  }

  touched(watch: number, name: string): void {
    const folder = this.folders.get(watch);
    if (folder === undefined || !this.isComplete) return;
    this.touchedPaths.add(childOf(folder, name));
    if (this.touchedPaths.size > MAX_TOUCHED) this.overflowed();
  }

  dropped(watch: number): void {
    const folder = this.folders.get(watch);
    this.folders.delete(watch);
    if (folder !== undefined) this.watches.delete(folder);
  }

  overflowed(): void {
    this.isComplete = false;
    this.touchedPaths.clear();
  }

  dispose(): void {
    for (const folder of [...this.watches.keys()]) this.unwatch(folder);
    this.watcher.listeners.delete(this);
  }
}
