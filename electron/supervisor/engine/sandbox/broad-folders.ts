import { join } from 'node:path';
import { isWithin, realPathOf } from './real-path';

/** Every program keeps its settings in these, and the desktop finds there what to start. */
const SHARED_IN_HOME = ['.config', '.local/share'];

/** Whether writing this real folder amounts to running code outside the sandbox later. */
export function isBroadFolder(folder: string, home: string): boolean {
  return SHARED_IN_HOME.some((name) => isWithin(join(realPathOf(home), name), folder));
}
