import { createHash } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { chmod, type FileHandle, lstat, open, readdir, readlink } from 'node:fs/promises';

/** A file, folder or link. No link is ever followed, and a name may hold any bytes. */
export class Entry {
  private constructor(
    private readonly path: Buffer,
    readonly stats: Stats,
  ) {}

  /** Undefined where nothing is there. */
  static async at(path: Buffer): Promise<Entry | undefined> {
    try {
      return new Entry(path, await lstat(path));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  get isFolder(): boolean {
    return this.stats.isDirectory();
  }

  get permissions(): number {
    return this.stats.mode & 0o7777;
  }

  /** In Latin-1, which keeps every byte. */
  async names(): Promise<string[]> {
    return this.isFolder ? readdir(this.path, 'latin1') : [];
  }

  async child(name: string): Promise<Entry | undefined> {
    if (!this.isFolder) return undefined;
    return Entry.at(Buffer.concat([this.path, Buffer.from(`/${name}`, 'latin1')]));
  }

  /** Only for a throwaway entry: a command could hide its work behind `chmod 0`. */
  async makeReadable(): Promise<void> {
    const needed = this.isFolder ? 0o500 : 0o400;
    if ((this.permissions & needed) !== needed) await chmod(this.path, this.permissions | needed);
  }

  target(): Promise<string> {
    return readlink(this.path);
  }

  async read(): Promise<Buffer> {
    const file = await this.open();
    return file.readFile().finally(() => file.close());
  }

  async digest(): Promise<string> {
    const hash = createHash('sha256');
    for await (const chunk of (await this.open()).createReadStream()) hash.update(chunk);
    return hash.digest('hex');
  }

  /** A running command of the session may have put a link or a pipe here since. */
  private open(): Promise<FileHandle> {
    return open(this.path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  }
}
