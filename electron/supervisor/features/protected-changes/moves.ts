import {
  closeSync,
  constants,
  cpSync,
  fchmodSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { entryAt, realPathOf } from '../../engine/sandbox/real-path';
import type { Content } from './survey';

/** What takes the place of a file that is set aside. */
export type Replacement = Pick<Content, 'text' | 'mode' | 'link'>;

function linkOnTheWay(path: string): WatchdeckError {
  return new WatchdeckError(
    'invalid_file',
    `A folder above ${path} has become a link. Nothing was moved.`,
  );
}

/**
 * Gives `work` a name for the path that stays in its folder, even if a running command swaps that
 * folder for a link meanwhile. Only Linux has such names.
 */
function inFolderOf(path: string, work: (pinned: string) => void): void {
  const folder = openSync(dirname(path), constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const pinned = process.platform === 'linux' ? `/proc/self/fd/${folder}` : dirname(path);
    if (realpathSync.native(pinned) !== dirname(path)) throw linkOnTheWay(path);
    // A command can take the folder's write permission away, to keep its file there.
    const { mode } = fstatSync(folder);
    const isLocked = (mode & 0o200) === 0;
    if (isLocked) fchmodSync(folder, mode | 0o200);
    try {
      work(join(pinned, basename(path)));
    } finally {
      if (isLocked) fchmodSync(folder, mode);
    }
  } finally {
    closeSync(folder);
  }
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    const exactly = { verbatimSymlinks: true, preserveTimestamps: true };
    cpSync(from, to, { ...exactly, recursive: true, force: false, errorOnExist: true });
    rmSync(from, { recursive: true });
  }
}

/** Moves what lies at a path, if anything, to `kept`, and puts the replacement there. */
export function moveAside(path: string, kept: string, replacement: Replacement | undefined): void {
  mkdirSync(dirname(kept), { recursive: true, mode: 0o700 });
  inFolderOf(path, (pinned) => {
    if (entryAt(pinned)) move(pinned, kept);
    const { link, text, mode } = replacement ?? {};
    if (link !== undefined) symlinkSync(link, pinned);
    else if (text !== undefined) writeFileSync(pinned, text, { flag: 'wx', mode });
  });
}

function isStill(path: string, { link, text }: Replacement): boolean {
  const stats = entryAt(path);
  if (link !== undefined) return stats?.isSymbolicLink() === true;
  const isSameSize = stats?.isFile() && stats.size === Buffer.byteLength(text ?? '');
  return isSameSize === true && readFileSync(path, 'utf8') === text;
}

/** The reverse of `moveAside`. It overwrites nothing but the replacement that was put there. */
export function moveBack(path: string, kept: string, replacement: Replacement | undefined): void {
  if (!entryAt(kept))
    throw new WatchdeckError('invalid_file', `${kept} is gone. Dismiss this item.`);
  if (realPathOf(dirname(path)) !== dirname(path)) throw linkOnTheWay(path);
  mkdirSync(dirname(path), { recursive: true });
  inFolderOf(path, (pinned) => {
    if (entryAt(pinned)) {
      if (!replacement || !isStill(pinned, replacement)) {
        throw new WatchdeckError(
          'invalid_file',
          `${path} has been written since, and would be lost. Move it away and restore again, or merge ${kept} into it.`,
        );
      }
      rmSync(pinned);
    }
    move(kept, pinned);
  });
}
