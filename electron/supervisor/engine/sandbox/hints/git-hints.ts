import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Hint } from '@shared/execution';
import { findRepository } from '../git-repository';
import { isWithin, pathsBetween } from '../real-path';
import type { Failure } from './failure';
import { BYPASS_REQUEST, grantRequest, pathRequest } from './requests';

const GIT_CONFIG_ERROR =
  /could not (lock|write) config file (.*): (Read-only file system|Device or resource busy)/;

export function gitHint(path: string, { cwd, authority }: Failure): Hint | undefined {
  const outer = findRepository(cwd)?.commonDir;
  if (!outer || !isWithin(path, outer)) return undefined;
  // A submodule's data lies inside its parent's, and takes a grant of its own.
  const isRepository = (folder: string): boolean => existsSync(join(folder, 'objects'));
  const commonDir = pathsBetween(outer, path).findLast(isRepository) ?? outer;
  const isGranted = authority.grants.paths.some(
    (grant) => grant.access === 'write' && grant.path === commonDir,
  );
  const isControl = /^(hooks\b|config\b|worktrees\/[^/]+$)/.test(relative(commonDir, path));
  if (isGranted || isControl) {
    const text = `Git's hooks, its configuration and its worktrees' pointers stay read-only, also under a grant for ${commonDir}. To change them, ${BYPASS_REQUEST}`;
    return { kind: 'git', text };
  }
  // A fetch fails here before it dials, and asking for each in turn would take two cards.
  if (basename(path) === 'FETCH_HEAD' && authority.grants.network === false) {
    const both = grantRequest({ network: true, file_system: { write: [commonDir] } });
    const text = `Fetching needs the repository's git data, which is read-only in this sandbox, and the network, which is off. ${both} Leave out the network if the remote is a folder on this machine.`;
    return { kind: 'git', text };
  }
  const text = `The repository's git data is read-only in this sandbox. One grant covers add, commit, switch, branch, stash, merge and rebase. ${pathRequest('write', commonDir)}`;
  return { kind: 'git', text };
}

/** Git replaces the file by renaming, so no grant for it would help. It may exit with 0 all the same. */
export function gitConfigHint(output: string): Hint | undefined {
  const file = GIT_CONFIG_ERROR.exec(output)?.[2];
  if (!file) return undefined;
  return {
    kind: 'git',
    text: `Git's configuration files stay read-only, so ${file} is unchanged. The rest of the command, such as deleting, renaming or pushing a branch, has probably taken effect. Pass a setting for one command with \`git -c NAME=VALUE\`. To change one for good, ${BYPASS_REQUEST}`,
  };
}
