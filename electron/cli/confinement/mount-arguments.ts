import { closeSync, openSync, readlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { BLANKED_FILE_NAMES } from '../../supervisor/engine/sandbox/built-in-protections';
import type { ClientMount } from './client-layout';

/** Linux's flag, which Node does not name. It opens a socket as well as a file or a folder. */
const O_PATH = 0o10000000;

export interface MountOptions {
  /** Where to make the files that cover hidden ones. The client must not be able to write it. */
  covers: string;
  /** What to show in place of a hidden file, by its real path. */
  replacements: ReadonlyMap<string, string>;
  /** The first free descriptor of bubblewrap's. Undefined where it binds by path only. */
  firstFd: number | undefined;
}

/** Turns a plan into bubblewrap's arguments, and holds open what they bind. */
export class MountArguments {
  readonly args: string[] = [];
  readonly descriptors: number[] = [];

  constructor(private readonly options: MountOptions) {}

  add(plan: ClientMount[]): void {
    this.args.push(...plan.flatMap((mount, index) => this.argumentsOf(mount, index)));
    // Last, as the mount points inside them must be made first.
    const hiddenFolders = plan.filter((mount) => mount.kind === 'hidden' && mount.isFolder);
    this.args.push(...hiddenFolders.flatMap(({ path }) => ['--remount-ro', path]));
  }

  close(): void {
    for (const fd of this.descriptors.splice(0)) closeSync(fd);
  }

  private argumentsOf(mount: ClientMount, index: number): string[] {
    const { path, source = path } = mount;
    switch (mount.kind) {
      case 'devices':
        return ['--dev', path];
      case 'processes':
        return ['--proc', path];
      case 'link':
        return ['--symlink', mount.target, path];
      case 'read':
        return this.bind('--ro-bind', source, path);
      case 'temp':
      case 'write':
        return this.bind('--bind', source, path);
      case 'hidden':
        return mount.isFolder ? ['--tmpfs', path] : ['--ro-bind', this.cover(path, index), path];
    }
  }

  /** By descriptor, since a running command could swap a folder of the workspace for a link. */
  private bind(flag: string, source: string, path: string): string[] {
    const { firstFd } = this.options;
    if (firstFd === undefined) return [flag, source, path];
    const fd = openSync(source, O_PATH);
    const number = firstFd + this.descriptors.push(fd) - 1;
    if (readlinkSync(`/proc/self/fd/${fd}`) === source) return [`${flag}-fd`, String(number), path];
    const message = `${source} was replaced while the client's sandbox was set up. Start it again.`;
    throw new WatchdeckError('cannot_confine', message);
  }

  private cover(path: string, index: number): string {
    const { covers, replacements } = this.options;
    const isReadable = replacements.has(path) || BLANKED_FILE_NAMES.includes(basename(path));
    const cover = join(covers, `cover-${index}`);
    writeFileSync(cover, replacements.get(path) ?? '', { mode: isReadable ? 0o400 : 0 });
    return cover;
  }
}
