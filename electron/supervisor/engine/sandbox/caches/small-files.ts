import { closeSync, constants, existsSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { KIB } from '@shared/limits';

const MAX_BYTES = 256 * KIB;

/** A settings file's text. Undefined for what could stall a launch, such as a pipe or a huge file. */
export function readSmallFile(path: string): string | undefined {
  // Most are absent, and an exception costs far more than this look.
  if (!existsSync(path)) return undefined;
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(fd);
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(fd, 'utf8') : undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
