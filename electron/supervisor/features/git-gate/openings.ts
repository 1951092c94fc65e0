import { basename, join } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import { hasOption } from '../../base/shell-syntax/arguments';
import type { GitStepPlan } from '../../engine/permissions/git-plan';
import { isGitTrue } from '../../engine/sandbox/git-config';
import { GitRemotes } from '../../engine/sandbox/git-remotes';
import { gitControlPaths, type Repository } from '../../engine/sandbox/git-repository';
import { entryAt, identityOf, isWithin, realPathOf } from '../../engine/sandbox/real-path';

/** The folders of the submodules' git data, where the line works on them. Their controls stay closed. */
export function submoduleData(
  plans: GitStepPlan[],
  repository: Repository,
  home: string,
): string[] {
  const folder = join(repository.gitDir, 'modules');
  if (plans.length === 0 || entryAt(folder) === undefined) return [];
  const entersSubmodules = ({ subcommand, arguments: found }: GitStepPlan): boolean =>
    ['submodule', 'fetch', 'pull'].includes(subcommand) || hasOption(found, '--recurse-submodules');
  const recurses = isGitTrue(new GitRemotes(repository, home).value('submodule.recurse'));
  if (!recurses && !plans.some(entersSubmodules)) return [];
  // Each submodule has such a folder for its own submodules.
  return gitControlPaths(repository, home).filter(
    (path) => basename(path) === 'modules' && isWithin(path, folder),
  );
}

/** Opens protected paths that git must replace. Links are left closed, as they lead elsewhere. */
export function watchedGrants(paths: string[]): PathGrant[] {
  return paths.flatMap((path): PathGrant[] => {
    const stats = entryAt(path);
    if (stats === undefined || realPathOf(path) !== path) return [];
    const scope = stats.isDirectory() ? 'tree' : 'file';
    return [
      { access: 'write', path, requested: path, scope, identity: identityOf(path), watched: true },
    ];
  });
}
