import { join, relative, sep } from 'node:path';
import { HOUR_MS } from '@shared/display/quantities';
import { MIB } from '@shared/limits';
import { EntryStore } from '../../../base/history/checkpoints/entry-store';
import type { Transition } from '../../../base/history/checkpoints/file-state';
import { isWithin } from '../../../engine/sandbox/real-path';
import { Coverage } from './coverage';
import type { RecorderEvent, Visit } from './messages';
import { pathsInside, toBytes } from './paths';
import { Scan } from './scan';
import type { Store } from './store';
import { canBeWatched, TouchedPaths } from './touched-paths';
import type { Watcher } from './watcher';
import { type Occasion, Writers } from './writers';

const STORE_FULL = 'checkpoints-full';

export interface WorkspaceParts {
  store: Store;
  signal: AbortSignal;
  watcher(): Watcher;
  /** All the other workspaces that are in use. */
  others(): Workspace[];
  tell(event: RecorderEvent): void;
}

/** One workspace's checkpoints: its stored state, its watches and its open actions. */
export class Workspace {
  readonly writers = new Writers();
  readonly entries: EntryStore;
  private touched: TouchedPaths | undefined;
  private cannotWatch = false;
  /** When the latest finished scan began, by `performance.now`. */
  private scanned = 0;
  private usedAt = -Infinity;
  private queue: Promise<unknown> = Promise.resolve();
  private unfinished = 0;
  private coverage: { key: string; rules: Coverage } | undefined;
  /** How much room there was after a scan that had to leave files out for lack of it. */
  private roomWhenFull: number | undefined;

  constructor(
    readonly root: string,
    private readonly parts: WorkspaceParts,
  ) {
    this.entries = new EntryStore(parts.store.database, root);
    for (const action of parts.store.actions.open()) {
      if (action.workspace === root) this.writers.add(action, true);
    }
  }

  get isWatched(): boolean {
    return this.touched !== undefined;
  }

  /** Whether an action is open, or any work is unfinished. */
  get isBusy(): boolean {
    return this.unfinished + this.writers.open.size + this.writers.unrecorded.size > 0;
  }

  /** Scans, beginnings, endings and undos happen one at a time, in the order of asking. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    this.unfinished += 1;
    const result = this.queue.then(work).finally(() => {
      this.unfinished -= 1;
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** Stores what has changed since the last scan, and gives it to the open actions. */
  async scan(visit: Visit, ending?: string): Promise<void> {
    const { store, signal } = this.parts;
    if (visit.now - this.usedAt > HOUR_MS) {
      this.entries.markUsed(visit.now);
      this.usedAt = visit.now;
    }
    const began = performance.now();
    const occasion = { ...visit, ending };
    const coverage = this.coverageFor(visit);
    const overlapping = this.overlapping();
    this.startWatching();
    const scan = new Scan({
      ...{ root: this.root, store, signal, coverage },
      entries: this.entries,
      touched: this.touched,
      isAttributing: this.writers.open.size > 0,
      isAlone: () => !this.parts.others().some((other) => other.isBusy),
      found: (transition) => this.attribute(transition, occasion, overlapping),
    });
    if (this.roomWhenFull !== undefined && store.roomBytes() > this.roomWhenFull + MIB) {
      this.roomWhenFull = undefined;
      this.touched?.overflowed();
      this.parts.tell({ type: 'problem', id: STORE_FULL });
    }
    try {
      await scan.run(await this.touched?.take());
    } catch (error) {
      this.touched?.overflowed();
      throw error;
    }
    this.scanned = began;
    this.writers.noteScan(occasion);
    for (const { action } of this.writers.open.values()) action.gap ??= scan.gap;
    if (scan.lackedRoom) this.reportFullStore();
  }

  /** Gives the paths that the action wrote. */
  closeWriter(id: string): Set<string> | undefined {
    return this.writers.remove(id, this.overlapping().length > 0);
  }

  dispose(): void {
    this.touched?.dispose();
    this.touched = undefined;
  }

  /** The other workspaces that lie inside this one, or hold it. */
  private overlapping(): Workspace[] {
    return this.parts
      .others()
      .filter(({ root }) => isWithin(root, this.root) || isWithin(this.root, root));
  }

  private attribute(transition: Transition, occasion: Occasion, overlapping: Workspace[]): void {
    const claims = this.writers.claim(transition.path, occasion);
    if (claims.length === 0) return;
    const rivals = overlapping.flatMap(({ root, writers }) => {
      const fullPath = join(toBytes(this.root), transition.path);
      const path = relative(toBytes(root), fullPath).replaceAll(sep, '/');
      return path.split('/')[0] === '..' ? [] : writers.suspectsSince(this.scanned, path);
    });
    const shared = rivals.length > 0 ? `${rivals.join(', ')} ran at the same time` : undefined;
    for (const { writer, doubt } of claims) {
      this.parts.store.changes.add(writer.action.id, transition, doubt ?? shared);
      writer.written.add(transition.path);
    }
  }

  /** New limits apply to every file, so they bring a scan of the whole workspace. */
  private coverageFor({ sealed }: Visit): Coverage {
    const { leave_out, max_file_bytes } = this.parts.store.settings;
    const key = JSON.stringify([sealed, leave_out, max_file_bytes]);
    if (this.coverage?.key !== key) {
      const rules = new Coverage(this.root, pathsInside(this.root, sealed), leave_out);
      this.coverage = { key, rules };
      this.touched?.overflowed();
    }
    return this.coverage.rules;
  }

  private startWatching(): void {
    if (this.touched?.hasFailed) {
      this.cannotWatch = true;
      const text = `${this.root} cannot be watched, so each checkpoint there scans every file. Raise fs.inotify.max_user_watches and max_user_instances, and restart Watchdeck.`;
      this.parts.tell({ type: 'problem', id: `checkpoints-unwatched ${this.root}`, text });
    }
    if (this.cannotWatch || this.touched?.watcher.isAlive === false) this.dispose();
    if (this.touched || this.cannotWatch || !this.parts.store.settings.watch) return;
    if (canBeWatched(this.root)) this.touched = new TouchedPaths(this.root, this.parts.watcher());
  }

  private reportFullStore(): void {
    this.roomWhenFull = this.parts.store.roomBytes();
    const text = `The checkpoint store or its disk is full, so some files in ${this.root} are not covered. Run "watchdeck cleanup", or raise checkpoints.quota_bytes.`;
    this.parts.tell({ type: 'problem', id: STORE_FULL, text });
  }
}
