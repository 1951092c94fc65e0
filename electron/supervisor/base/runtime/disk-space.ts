import { statfsSync } from 'node:fs';

/** What an ordinary user can still write. Where that cannot be learned, a write will tell. */
export function freeBytes(folder: string): number {
  try {
    const { bavail, blocks, bsize } = statfsSync(folder);
    return blocks === 0 ? Number.MAX_SAFE_INTEGER : bavail * bsize;
  } catch {
    return Number.MAX_SAFE_INTEGER;
  }
}
