import { basename, dirname, join, relative } from 'node:path';
import { findRepository, isLinkedWorktree } from '../sandbox/git-repository';
import { realPathOf } from '../sandbox/real-path';

/** The name under which a workspace's rules are kept, which is the same in all its worktrees. */
export function workspaceKey(workspace: string): string {
  const real = realPathOf(workspace);
  const repository = findRepository(real);
  if (repository === undefined || !isLinkedWorktree(repository)) return real;
  const { commonDir, root } = repository;
  const main = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
  return join(main, relative(root, real));
}
