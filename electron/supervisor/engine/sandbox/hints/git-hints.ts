import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Hint } from '@shared/execution';
import { findRepository } from '../git-repository';
import { isWithin, pathsBetween } from '../real-path';
import type { Failure } from './failure';
import { makeHint } from './hint';
import { BYPASS_REQUEST, grantRequest, pathRequest } from './requests';

const GIT_CONFIG_ERROR =
  /could not (lock|write) config file (.*): (Read-only file system|Device or resource busy)/;

export function gitHint(path: string, failure: Failure): Hint | undefined {
  const { cwd, authority, lacksGitGate } = failure;
  const outer = findRepository(cwd)?.commonDir;
  if (!outer || !isWithin(path, outer)) return undefined;
  // A submodule's data lies inside its parent's, and takes a grant of its own.
  const isRepository = (folder: string): boolean => existsSync(join(folder, 'objects'));
  const commonDir = pathsBetween(outer, path).findLast(isRepository) ?? outer;
  const isGranted = authority.grants.paths.some(
    (grant) => grant.access === 'write' && grant.path === commonDir,
  );
  if (isGranted) {
    const gatedWays =
      '`git config` can change a setting, and a plain `git worktree remove PATH` can remove a worktree. For anything else,';
    return makeHint(
      'git',
      `${path} decides what git runs, so it stays read-only under the git grant.`,
      `${lacksGitGate ? 'To change it,' : gatedWays} ${BYPASS_REQUEST}`,
    );
  }
  // A fetch fails here before it dials, and asking for each in turn would take two cards.
  if (basename(path) === 'FETCH_HEAD' && authority.grants.network === false) {
    const both = grantRequest({ network: true, file_system: { write: [commonDir] } });
    return makeHint(
      'git',
      "Fetching needs the repository's git data, which is read-only in this sandbox, and the network, which is off.",
      `${both} Leave out the network if the remote is a folder on this machine.`,
    );
  }
  const controls = lacksGitGate ? 'but no' : 'and a';
  return makeHint(
    'git',
    "The repository's git data is read-only in this sandbox.",
    `One grant covers git's local commands, ${controls} change to its hooks or configuration. ${pathRequest('write', commonDir)}`,
  );
}

/** Git may exit with 0 all the same, as it does when it only fails to record an upstream. */
export function gitConfigHint(failure: Failure): Hint | undefined {
  const { output, cwd, authority, lacksGitGate } = failure;
  const [, action, file] = GIT_CONFIG_ERROR.exec(output) ?? [];
  if (!file) return undefined;
  const repository = findRepository(cwd);
  const path = resolve(repository?.root ?? cwd, file);
  const gitFolder =
    repository && isWithin(path, repository.commonDir) ? repository.commonDir : undefined;
  const isGranted = authority.grants.paths.some((grant) => grant.path === gitFolder);
  const grantCures = !isGranted && !lacksGitGate && authority.tier !== 'read-only';
  if (action === 'lock' && gitFolder && grantCures) {
    return makeHint(
      'git',
      `${path} is unchanged, as the repository's git data is read-only in this sandbox.`,
      pathRequest('write', gitFolder),
    );
  }
  return makeHint(
    'git',
    `${path} is read-only in this sandbox, and is unchanged.`,
    `Pass a setting for one command with \`git -c NAME=VALUE\`. To change one for good, ${BYPASS_REQUEST}`,
  );
}
