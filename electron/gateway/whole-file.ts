import { createWriteStream, readlinkSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf, WatchdeckError } from '@shared/errors';
import { randomId } from '../supervisor/base/runtime/ids';
import { entryAt } from '../supervisor/engine/sandbox/real-path';

type Contents = AsyncIterable<Buffer | string>;

function isStream(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isFIFO() || stats.isCharacterDevice());
}

async function replaceFile(path: string, contents: Contents, mode?: number): Promise<void> {
  const entry = entryAt(path);
  // A confined command can leave a link in its workspace that leads to any file of the operator's.
  if (entry?.isSymbolicLink()) {
    throw new Error(`It is a link to ${readlinkSync(path)}. Name a file instead.`);
  }
  if (entry && !entry.isFile()) throw new Error('It is not a file. Name a file instead.');

  const draft = `${path}.${randomId(6)}.part`;
  try {
    await pipeline(contents, createWriteStream(draft, { flags: 'wx', mode }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** A failure leaves a file that was at `path` as it was. A pipe or a terminal is written into. */
export async function writeWholeFile(
  path: string,
  contents: Contents,
  mode?: number,
): Promise<void> {
  try {
    if (isStream(path)) await pipeline(contents, createWriteStream(path));
    else await replaceFile(path, contents, mode);
  } catch (error) {
    throw new WatchdeckError('save_failed', `Could not save ${path}. ${messageOf(error)}`);
  }
}
