import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, resolve } from 'node:path';

/** On Windows, a file with the bare name is a script for some other shell. */
function fileNames(name: string, platform: NodeJS.Platform): string[] {
  const isComplete = platform !== 'win32' || /\.(exe|com)$/i.test(name);
  return isComplete ? [name] : [`${name}.exe`, `${name}.com`];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The folders of PATH, which Windows spells `Path`. */
export function searchPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
}

export function findInFolders(
  name: string,
  folders: string[],
  platform = process.platform,
): string | undefined {
  return folders
    .flatMap((folder) => fileNames(name, platform).map((file) => resolve(folder, file)))
    .find(isProgram);
}

/** Passes over relative folders, through which a workspace could supply the program. */
export function findOnPath(
  name: string,
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): string | undefined {
  return findInFolders(name, searchPath(env).filter(isAbsolute), platform);
}
