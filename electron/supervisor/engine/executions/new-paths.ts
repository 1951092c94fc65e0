import { closeSync, constants, mkdirSync, openSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import type { Hint } from '@shared/execution';
import type { LaunchResult, PreparedStep } from '../launch/launch';
import { entryAt, identityOf, realPathOf } from '../sandbox/real-path';
import type { ExecutionStep } from './steps';

function replaced(path: string): Error {
  return new Error(`${path} was replaced after it was approved. Ask for it again.`);
}

/** On Linux `act` reaches the entry through its open folder, so no link can be swapped in meanwhile. */
function atRealPath(path: string, act: (entry: string) => void): void {
  const folder = dirname(path);
  if (process.platform !== 'linux') {
    if (realPathOf(folder) !== folder) throw replaced(folder);
    act(path);
    return;
  }
  const descriptor = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const opened = `/proc/self/fd/${descriptor}`;
    if (readlinkSync(opened) !== folder) throw replaced(folder);
    act(join(opened, basename(path)));
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the folders on the way too. Says whether the path was still missing. */
function make(path: string, isFolder: boolean): boolean {
  const existing = entryAt(path);
  if (existing !== undefined) {
    const isExpected = isFolder
      ? existing.isDirectory()
      : existing.isFile() && existing.nlink === 1;
    if (!isExpected || realPathOf(path) !== path) throw replaced(path);
    return false;
  }
  make(dirname(path), true);
  atRealPath(path, (entry) => {
    try {
      if (isFolder) mkdirSync(entry);
      else closeSync(openSync(entry, 'wx'));
    } catch (error) {
      throw new Error(`${path} cannot be made (${(error as NodeJS.ErrnoException).code}).`);
    }
  });
  return true;
}

/** The agent may have meant a folder, and an empty file would stand in the way of its next try. */
function removeIfUnused({ path, identity }: PathGrant): Hint[] {
  if (entryAt(path)?.size !== 0 || identityOf(path) !== identity) return [];
  atRealPath(path, (entry) => rmSync(entry));
  const text = `${path} was made as a file for this command, and removed as it stayed empty. For a folder, ask for ${path}/ with the slash.`;
  return [{ kind: 'unused_file', text }];
}

/** Makes the files and folders that a command's grants create. It must come before the sandbox. */
export const newPathsStep: ExecutionStep = {
  async prepare(live): Promise<PreparedStep> {
    const { authority } = live;
    if (!authority.grants.paths.some((grant) => grant.create)) return {};
    const newFiles: PathGrant[] = [];
    const paths = authority.grants.paths.map((grant) => {
      if (!grant.create) return grant;
      const isNew = make(grant.path, grant.scope === 'tree');
      const made = { ...grant, identity: identityOf(grant.path) };
      if (isNew && grant.scope === 'file') newFiles.push(made);
      return made;
    });
    live.authorize({ ...authority, grants: { ...authority.grants, paths } });
    const finish = async (result: LaunchResult | undefined): Promise<Hint[]> =>
      result?.execution.outcome === 'success' ? [] : newFiles.flatMap(removeIfUnused);
    return { finish };
  },
};
