import { delimiter, isAbsolute } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { preflight } from '../../process/portable/preflight';
import { isWithin } from '../../sandbox/real-path';
import type { Environment } from '../../sessions/environment';

export interface ProgramSearch {
  workspace: string;
  env: Environment;
}

/** The user's own program. The workspace is never searched: emacsclient runs with no sandbox. */
export function findEmacsProgram(
  name: string,
  setting: 'program' | 'client',
  { workspace, env }: ProgramSearch,
): string {
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter);
  const trusted = folders.filter((folder) => isAbsolute(folder) && !isWithin(folder, workspace));
  try {
    const search = { PATH: trusted.join(delimiter) };
    return preflight({ argv: [name], cwd: '/', env: search, stdio: 'split' });
  } catch {
    const message = `Emacs Lisp needs Emacs, and ${name} was not found. Use language "javascript", or ask the operator to install Emacs or to set eval.emacs.${setting} in config.yml.`;
    throw new WatchdeckError('emacs_missing', message);
  }
}
