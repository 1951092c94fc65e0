import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';

interface PlainFileLimits {
  maxBytes: number;
  /** Leave it out where confined code can put a link to a secret in the file's place. */
  followLink?: boolean;
}

/** Undefined for all but a readable plain file within the limit. It never waits, even on a FIFO. */
export function readPlainBytes(path: string, limits: PlainFileLimits): Buffer | undefined {
  const linkFlag = limits.followLink ? 0 : constants.O_NOFOLLOW;
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | linkFlag);
    const stats = fstatSync(fd);
    return stats.isFile() && stats.size <= limits.maxBytes ? readFileSync(fd) : undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
