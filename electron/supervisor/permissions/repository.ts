import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { kindOf, realTarget } from './paths';

const MAX_POINTER_BYTES = 4096;

export interface Repository {
  /** The top of the worktree. */
  root: string;
  /** The git folder that all its worktrees share. */
  commonDir: string;
  /** It is a linked worktree, and the repository agrees. */
  linked: boolean;
}

/** Reads one of git's files that hold the path of another. */
function follow(file: string): string | undefined {
  try {
    if (kindOf(file) !== 'file' || statSync(file).size > MAX_POINTER_BYTES) return undefined;
    const target = readFileSync(file, 'utf8').replace(/^gitdir: /, '');
    return realTarget(resolve(dirname(file), target.trim()));
  } catch {
    return undefined;
  }
}

function repositoryAt(root: string): Repository | undefined {
  const marker = join(root, '.git');
  const kind = kindOf(marker);
  const gitDir = kind === 'folder' ? realTarget(marker) : follow(marker);
  if (gitDir === undefined || kindOf(join(gitDir, 'HEAD')) !== 'file') return undefined;
  // A command can write a `.git` file that names any repository, but not that repository's answer.
  const linked =
    kind === 'file' &&
    basename(dirname(gitDir)) === 'worktrees' &&
    follow(join(gitDir, 'gitdir')) === marker;
  return { root, commonDir: linked ? dirname(dirname(gitDir)) : gitDir, linked };
}

/** The repository that git would find from a folder. Git itself is not run, as it obeys config. */
export function findRepository(start: string): Repository | undefined {
  for (let folder = realTarget(start); ; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository !== undefined || folder === dirname(folder)) return repository;
  }
}

/** The name under which a workspace's rules are kept, which is the same in all its worktrees. */
export function workspaceKey(workspace: string): string {
  const real = realTarget(workspace);
  const repository = findRepository(real);
  if (!repository?.linked) return real;
  const { commonDir, root } = repository;
  const main = basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
  return join(main, relative(root, real));
}
