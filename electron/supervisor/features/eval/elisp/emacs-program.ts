import { basename, isAbsolute } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { findInFolders, searchPath } from '../../../base/runtime/find-program';
import { isWithin } from '../../../engine/sandbox/real-path';
import type { Environment } from '../../../engine/sessions/environment';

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
  const trusted = searchPath(env).filter(
    (folder) => isAbsolute(folder) && !isWithin(folder, workspace),
  );
  const program = findInFolders(name, basename(name) === name ? trusted : ['/']);
  if (program !== undefined) return program;
  const message = `Emacs Lisp needs Emacs, and ${name} was not found. Use language "javascript", or ask the operator to install Emacs or to set eval.emacs.${setting} in config.yml.`;
  throw new WatchdeckError('emacs_missing', message);
}
