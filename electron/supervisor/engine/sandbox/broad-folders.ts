import { join } from 'node:path';
import { isWithin, realPathOf } from './real-path';

/** Every program keeps its settings in these, and the desktop finds there what to start. */
const SHARED_IN_HOME = ['.config', '.local/share'];

/** Whether writing this real folder amounts to running code outside the sandbox later. */
export function isBroadFolder(folder: string, home: string): boolean {
  return SHARED_IN_HOME.some((name) => isWithin(join(realPathOf(home), name), folder));
}

/** What to do where only a broad folder's grant would let a path be created. */
export function adviceToCreate(folder: string): string {
  return `Creating it would take a grant for all of ${folder}, which opens far too much. Point the program at the workspace or $TMPDIR; most obey HOME or an XDG_ variable. If it must be there, make the one folder or file that it needs with a lone \`mkdir -p\` or \`touch\` under sandbox_permissions="require_escalated", then ask for that path alone`;
}
