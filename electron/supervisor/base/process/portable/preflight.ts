import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { findInFolders, searchPath } from '../../runtime/find-program';
import type { LaunchSpec } from '../launch-spec';

/**
 * Gives the path of the program to run, or throws the cause for which it cannot start. With no
 * init to report it, a failure after the spawn would look like the command's own exit status.
 */
export function preflight({ argv, cwd, env }: LaunchSpec): string {
  const [name] = argv;
  if (name === undefined) throw new Error('There is no program to run.');
  if ([cwd, ...argv, ...Object.values(env)].some((text) => text.includes('\0'))) {
    throw new Error('A command, its folder and its environment cannot hold a NUL character.');
  }
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The folder ${cwd} does not exist.`);
  }
  const folders = basename(name) === name ? searchPath(env) : [cwd];
  const program = findInFolders(
    name,
    folders.map((folder) => resolve(cwd, folder)),
  );
  if (!program) throw new Error(`The program ${name} was not found, or cannot be run.`);
  return program;
}
