import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf, WatchdeckError } from '@shared/errors';

/** A failure leaves a file that was at `path` as it was. */
export async function writeWholeFile(
  path: string,
  contents: AsyncIterable<Buffer | string>,
  mode?: number,
): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await pipeline(contents, createWriteStream(draft, { mode }));
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw new WatchdeckError('save_failed', `Could not save ${path}. ${messageOf(error)}`);
  }
}
