import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { KIB, MIB } from '@shared/limits';
import { freeBytes } from '../runtime/disk-space';
import { writeBlocks } from './block-gzip';
import { compressedPath, openIfPresent } from './spool-reader';

const MIN_COMPRESSED_BYTES = 64 * KIB;
const MAX_COMPRESSED_BYTES = 64 * MIB;

export function isCompressible(bytes: number): boolean {
  return bytes >= MIN_COMPRESSED_BYTES && bytes <= MAX_COMPRESSED_BYTES;
}

/**
 * Puts a compressed copy beside a raw spool where that is smaller, and says whether it did. The
 * copy gets its name only once it is whole and on the disk.
 */
export async function writeCompressedCopy(rawPath: string, signal: AbortSignal): Promise<boolean> {
  const source = await openIfPresent(rawPath);
  if (source === undefined) return false;
  const draftPath = `${compressedPath(rawPath)}.part`;
  try {
    const { size } = await source.stat();
    if (!isCompressible(size)) return false;
    // Until the raw file goes both take space, and history must still find some.
    const maxBytes = Math.min(size, freeBytes(dirname(rawPath)) / 2);
    const draft = await open(draftPath, 'w', 0o600);
    try {
      if (!(await writeBlocks(source, draft, { rawBytes: size, maxBytes }, signal))) return false;
      await draft.sync();
    } finally {
      await draft.close();
    }
    await rename(draftPath, compressedPath(rawPath));
    return true;
  } finally {
    await source.close();
    await rm(draftPath, { force: true });
  }
}
