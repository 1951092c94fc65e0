import { readlinkSync } from 'node:fs';
import { WatchdeckError } from '@shared/errors';

/** The path of this process's folder, also where that folder was deleted, and perhaps made again. */
export function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    if (process.platform === 'linux') {
      return readlinkSync('/proc/self/cwd').replace(/ \(deleted\)$/, '');
    }
    if (process.env.PWD) return process.env.PWD;
    const message = 'The current folder has been deleted. Start again in one that exists.';
    throw new WatchdeckError('invalid_workspace', message);
  }
}
