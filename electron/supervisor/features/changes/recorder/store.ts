import { dirname } from 'node:path';
import { ActionStore } from '../../../base/history/checkpoints/action-store';
import { ChangeStore } from '../../../base/history/checkpoints/change-store';
import { CheckpointDatabase } from '../../../base/history/checkpoints/checkpoint-database';
import { ContentStore, hashOf } from '../../../base/history/checkpoints/content-store';
import { freeBytes } from '../../../base/runtime/disk-space';
import type { RecorderSettings } from './messages';

/** What a file takes in the store beside its content. */
const ROW_BYTES = 300;

/** The tables of the checkpoint store, and the room that is left in it. */
export class Store {
  readonly database: CheckpointDatabase;
  readonly contents: ContentStore;
  readonly actions: ActionStore;
  readonly changes: ChangeStore;
  private room: number | undefined;

  constructor(
    readonly path: string,
    public settings: RecorderSettings,
  ) {
    this.database = new CheckpointDatabase(path);
    this.contents = new ContentStore(this.database);
    this.actions = new ActionStore(this.database);
    this.changes = new ChangeStore(this.database);
  }

  /** Within the quota, and short of the disk's reserve. */
  roomBytes(): number {
    const { quota_bytes, reserve_bytes } = this.settings;
    const onDisk = freeBytes(dirname(this.path)) - reserve_bytes;
    // The log holds a second copy of what is written.
    return Math.min(quota_bytes - this.database.usedBytes(), onDisk / 2);
  }

  /** A transaction in which `keep` may be called. */
  write<Result>(work: () => Result): Result {
    this.room = undefined;
    return this.database.transaction(work);
  }

  /** Gives the content's hash, or undefined where there is no room for it. */
  keep(bytes: Buffer): string | undefined {
    const hash = hashOf(bytes);
    const cost = bytes.length + ROW_BYTES;
    this.room ??= this.roomBytes();
    if (cost > this.room) return this.contents.has(hash) ? hash : undefined;
    if (this.contents.insert(hash, bytes)) this.room -= cost;
    return hash;
  }
}
