import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MIB } from '@shared/limits';
import { randomId } from '../../base/runtime/ids';
import { realPathOf } from '../../engine/sandbox/real-path';
import type { GuardedChange } from './change-cards';

const MAX_ENTRIES = 500;
const MAX_BYTES = 4 * MIB;

type Entry = { link: string } | { bytes: Buffer; mode: number };
/** By path from the top of the folder. */
type Entries = Map<string, Entry>;

function readEntries(top: string): Entries {
  const entries: Entries = new Map();
  const names = readdirSync(top);
  let size = 0;
  for (const name of names) {
    const path = join(top, name);
    const stats = lstatSync(path);
    size += stats.isFile() ? stats.size : 0;
    if (names.length > MAX_ENTRIES || size > MAX_BYTES) {
      throw new Error(`it holds over ${MAX_ENTRIES} files or 4 MiB`);
    }
    if (stats.isDirectory()) names.push(...readdirSync(path).map((inner) => join(name, inner)));
    else if (stats.isSymbolicLink()) entries.set(name, { link: readlinkSync(path) });
    else if (stats.isFile())
      entries.set(name, { bytes: readFileSync(path), mode: stats.mode & 0o777 });
  }
  return entries;
}

function create(path: string, entry: Entry): void {
  mkdirSync(dirname(path), { recursive: true });
  if ('link' in entry) {
    symlinkSync(entry.link, path);
    return;
  }
  writeFileSync(path, entry.bytes, { flag: 'wx' });
  chmodSync(path, entry.mode);
}

function describe(entry: Entry | undefined): string {
  if (entry === undefined) return '';
  if ('link' in entry) return `(a link to ${entry.link})\n`;
  return `(${entry.mode & 0o111 ? 'executable' : 'not executable'})\n${entry.bytes.toString()}`;
}

/**
 * A command's own copy of a hooks folder, which is mounted in its place. The command changes the
 * copy freely, and the real folder takes the changes only once they are allowed.
 */
export class HookCopy {
  private readonly original: Entries;

  /** Throws where the folder is too large to copy for every command. */
  constructor(
    readonly folder: string,
    readonly copy: string,
  ) {
    this.original = readEntries(folder);
    mkdirSync(copy, { recursive: true });
    for (const [name, entry] of this.original) create(join(copy, name), entry);
  }

  /** What the command changed. Its processes must have ended. */
  changes(): (GuardedChange & { apply(): string[] }) | undefined {
    const left = readEntries(this.copy);
    const names = [...new Set([...this.original.keys(), ...left.keys()])].filter(
      (name) => !isDeepStrictEqual(this.original.get(name), left.get(name)),
    );
    if (names.length === 0) return undefined;
    return {
      summary: `change git's hooks in ${this.folder}: ${names.join(', ')}`,
      files: names.map((name) => ({
        path: join(this.folder, name),
        before: describe(this.original.get(name)),
        after: describe(left.get(name)),
      })),
      warnings: [
        'Your own git runs these hooks outside the sandbox, with any workspace scripts that they call.',
      ],
      apply: () => names.map((name) => this.replace(name, left.get(name))),
    };
  }

  private replace(name: string, entry: Entry | undefined): string {
    const path = join(this.folder, name);
    if (realPathOf(dirname(path)) !== dirname(path))
      throw new Error(`${path} leads through a link`);
    if (entry === undefined) {
      rmSync(path, { force: true });
      return path;
    }
    // Git never runs half a hook, even if Watchdeck is killed here.
    const draft = `${path}.${randomId(6)}.new`;
    create(draft, entry);
    renameSync(draft, path);
    return path;
  }
}
