import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { sep } from 'node:path';
import { onDisk, toBytes } from './paths';

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;
/** Linux's flag to hold a folder without the right to list it. Node has no name for it. */
const O_PATH = 0o10000000;

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function permissionsOf(stats: Stats): number {
  return stats.mode & 0o7777;
}

/** A program can set a file's modification time back, but not its change time. */
export function versionOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

/**
 * A folder of a workspace that was reached through no link. On Linux it is held open, so that a
 * running command cannot swap it for a link between the check and the use.
 */
export class OpenFolder {
  private constructor(
    private readonly base: string,
    private readonly descriptor?: number,
  ) {}

  /** Undefined where it is gone, is no folder, or lies behind a link. */
  static open(root: string, folder: string): OpenFolder | undefined {
    const path = toBytes(root) + (folder === '' ? '' : sep + folder.replaceAll('/', sep));
    try {
      if (process.platform !== 'linux') {
        const isReal = realpathSync.native(onDisk(path), 'latin1') === path;
        return isReal && lstatSync(onDisk(path)).isDirectory() ? new OpenFolder(path) : undefined;
      }
      const descriptor = openSync(onDisk(path), O_PATH | O_DIRECTORY | O_NOFOLLOW);
      const base = `/proc/self/fd/${descriptor}`;
      if (readlinkSync(base, 'latin1') === path) return new OpenFolder(base, descriptor);
      closeSync(descriptor);
      return undefined;
    } catch (error) {
      if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  /** Gives undefined, and does not call `work`, where the folder cannot be opened. */
  static use<Result>(
    root: string,
    folder: string,
    work: (folder: OpenFolder) => Result,
  ): Result | undefined {
    const opened = OpenFolder.open(root, folder);
    try {
      return opened && work(opened);
    } finally {
      opened?.close();
    }
  }

  at(name: string): string | Buffer {
    return onDisk(`${this.base}/${name}`);
  }

  names(): string[] {
    return readdirSync(this.at('.'), 'latin1');
  }

  stats(name: string): Stats | undefined {
    return lstatSync(this.at(name), { throwIfNoEntry: false });
  }

  linkTarget(name: string): string {
    return readlinkSync(this.at(name), 'latin1');
  }

  /** Up to `size` bytes of a plain file. A link or a pipe that took its place is refused. */
  read(name: string, size: number): Buffer {
    const descriptor = openSync(this.at(name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      const bytes = Buffer.allocUnsafe(size);
      let length = 0;
      while (length < size) {
        // A pipe cannot be read at a position.
        const count = readSync(descriptor, bytes, length, size - length, length);
        if (count === 0) break;
        length += count;
      }
      return bytes.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
  }
}
