import { join, relative } from 'node:path';
import { findRepository, isLinkedWorktree, mainFolderOf } from '../sandbox/git-repository';
import { realPathOf } from '../sandbox/real-path';

/** The name under which a workspace's rules are kept, which is the same in all its worktrees. */
export function workspaceKey(workspace: string): string {
  const real = realPathOf(workspace);
  const repository = findRepository(real);
  if (repository === undefined || !isLinkedWorktree(repository)) return real;
  return join(mainFolderOf(real) ?? real, relative(repository.root, real));
}
