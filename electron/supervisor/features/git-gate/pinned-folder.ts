import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { MIB } from '@shared/limits';

/** Git's own files are far smaller, and a card could not show more. */
const MAX_FILE_BYTES = MIB;

/** A folder that is held open, so that a command cannot swap a link into the way to its files. */
export class PinnedFolder implements Disposable {
  private readonly descriptor: number;

  /** Throws unless `path` is the folder's real path. */
  constructor(readonly path: string) {
    this.descriptor = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY);
    if (readlinkSync(`/proc/self/fd/${this.descriptor}`) === path) return;
    closeSync(this.descriptor);
    throw new Error(`${path} leads through a link`);
  }

  /** A path for one of its entries, which holds for as long as the folder is open. */
  entry(name: string): string {
    return `/proc/self/fd/${this.descriptor}/${name}`;
  }

  /** Opens only a plain file with one name, and never waits, as it would for a FIFO. */
  open(name: string, flags: number): number {
    const file = openSync(this.entry(name), flags | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    if (stats.isFile() && stats.nlink === 1 && stats.size <= MAX_FILE_BYTES) return file;
    closeSync(file);
    throw new Error(`${this.path}/${name} is not a plain file of at most 1 MiB`);
  }

  /** Undefined where the file is missing. */
  read(name: string): Buffer | undefined {
    let file: number | undefined;
    try {
      file = this.open(name, constants.O_RDONLY);
      const bytes = Buffer.alloc(Math.min(fstatSync(file).size, MAX_FILE_BYTES));
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, 0));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}
