import {
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  fsync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf } from '@shared/errors';
import { type ContentStore, hashOf } from '../../../base/history/checkpoints/content-store';
import type { FileState, Transition } from '../../../base/history/checkpoints/file-state';
import { codeOf, OpenFolder, permissionsOf } from './open-folder';
import { folderOf, nameOf, onDisk } from './paths';

/** The disk takes their flushes together. Each holds two descriptors meanwhile. */
const WRITES_AT_ONCE = 16;
const CHANGED_MEANWHILE = 'it changed while the undo ran';

const flush = promisify(fsync);

/** `slot` tells apart the writes that are under way together. */
type Work = (folder: OpenFolder, name: string, write: Transition, slot: number) => unknown;

/** Reads the disk again, as somebody may have written since the scan. */
function holds(folder: OpenFolder, name: string, state: FileState | undefined): boolean {
  const stats = folder.stats(name);
  if (stats === undefined || state === undefined) return stats === state;
  if (state.type === 'folder') return stats.isDirectory();
  if (state.type === 'link') {
    return stats.isSymbolicLink() && folder.linkTarget(name) === state.target;
  }
  if (!stats.isFile() || stats.size !== state.size) return false;
  return (
    permissionsOf(stats) === state.mode && hashOf(folder.read(name, state.size)) === state.hash
  );
}

/** Whether the old entry must go first, as a rename cannot put the new one in its place. */
function needsRemoval({ before, after }: Transition): boolean {
  if (before === undefined) return false;
  return after === undefined || (before.type === 'folder') !== (after.type === 'folder');
}

function setFolderMode(folder: OpenFolder, name: string, mode: number): void {
  // Windows has no modes for folders.
  if (process.platform === 'win32') return;
  const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW } = constants;
  const descriptor = openSync(folder.at(name), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  try {
    fchmodSync(descriptor, mode);
  } finally {
    closeSync(descriptor);
  }
}

/** Starts the work in the order of the items. */
async function inBatches<Item>(
  items: Item[],
  work: (item: Item, slot: number) => Promise<void>,
): Promise<void> {
  for (let start = 0; start < items.length; start += WRITES_AT_ONCE) {
    await Promise.all(items.slice(start, start + WRITES_AT_ONCE).map(work));
    await nextTurn();
  }
}

/** Makes a folder's new entries survive a power cut. Some systems cannot, and need not. */
async function flushFolder(root: string, path: string): Promise<void> {
  let descriptor: number | undefined;
  try {
    descriptor = OpenFolder.use(root, path, (folder) => openSync(folder.at('.'), 'r'));
    if (descriptor !== undefined) await flush(descriptor);
  } catch {
    // The files are in place, so this is no failure of the undo.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/**
 * Carries out an undo's journal. Each file is on the disk before one rename puts it in place, and
 * what is done already is passed over, so the same journal can be run again after a crash.
 */
export class UndoWriter {
  /** Why each path that could not be written was left alone. */
  readonly failures = new Map<string, string>();
  private readonly draftName: string;

  constructor(
    private readonly root: string,
    undoId: string,
    private readonly contents: ContentStore,
  ) {
    this.draftName = `.watchdeck-undo-${undoId}`;
  }

  /** `writes` has folders before their contents. */
  async run(writes: Transition[]): Promise<void> {
    // The workspace itself may be what was deleted.
    mkdirSync(this.root, { recursive: true });
    const folders = writes.filter(({ after }) => after?.type === 'folder');
    // A folder stays writable until all that belongs in it is there.
    await this.each(
      writes.filter(({ before }) => before?.type === 'folder'),
      (folder, name, { before }) => this.unlock(folder, name, before),
    );
    await this.each(writes.filter(needsRemoval).reverse(), (folder, name, write) =>
      this.remove(folder, name, write),
    );
    await this.each(
      writes.filter(({ after }) => after !== undefined),
      (folder, name, write, slot) => this.put(folder, name, write, slot),
    );
    await this.each(folders.toReversed(), (folder, name, { after }) => {
      if (after?.type === 'folder') setFolderMode(folder, name, after.mode);
    });
    const changedFolders = new Set(writes.map(({ path }) => folderOf(path)));
    await inBatches([...changedFolders], (path) => flushFolder(this.root, path));
  }

  private each(writes: Transition[], work: Work): Promise<void> {
    return inBatches(writes, (write, slot) => this.attempt(write, work, slot));
  }

  private async attempt(write: Transition, work: Work, slot: number): Promise<void> {
    if (this.failures.has(write.path)) return;
    let folder: OpenFolder | undefined;
    try {
      folder = OpenFolder.open(this.root, folderOf(write.path));
      if (folder !== undefined) await work(folder, nameOf(write.path), write, slot);
      else if (write.after !== undefined) {
        throw new Error('its folder is gone, or lies behind a link');
      }
    } catch (error) {
      const code = codeOf(error);
      this.failures.set(write.path, code ? `it could not be written (${code})` : messageOf(error));
    } finally {
      folder?.close();
    }
  }

  private unlock(folder: OpenFolder, name: string, before: FileState | undefined): void {
    if (before?.type !== 'folder' || (before.mode & 0o700) === 0o700) return;
    if (folder.stats(name)?.isDirectory()) chmodSync(folder.at(name), before.mode | 0o700);
  }

  private remove(folder: OpenFolder, name: string, { before, after }: Transition): void {
    if (holds(folder, name, undefined) || holds(folder, name, after)) return;
    if (!holds(folder, name, before)) throw new Error(CHANGED_MEANWHILE);
    if (before?.type === 'folder') rmdirSync(folder.at(name));
    else unlinkSync(folder.at(name));
  }

  private async put(
    folder: OpenFolder,
    name: string,
    write: Transition,
    slot: number,
  ): Promise<void> {
    const { after } = write;
    if (after === undefined || holds(folder, name, after)) return;
    const expected = needsRemoval(write) ? undefined : write.before;
    if (after.type === 'folder') {
      mkdirSync(folder.at(name), 0o700);
      return;
    }
    const draft = folder.at(`${this.draftName}-${slot}`);
    rmSync(draft, { force: true });
    try {
      if (after.type === 'link') symlinkSync(onDisk(after.target), draft);
      else await this.writeDraft(draft, this.contents.read(after.hash ?? ''), after.mode);
      if (!holds(folder, name, expected)) throw new Error(CHANGED_MEANWHILE);
      renameSync(draft, folder.at(name));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  private async writeDraft(path: string | Buffer, bytes: Buffer, mode: number): Promise<void> {
    const descriptor = openSync(path, 'wx', 0o600);
    try {
      writeFileSync(descriptor, bytes);
      fchmodSync(descriptor, mode);
      await flush(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
