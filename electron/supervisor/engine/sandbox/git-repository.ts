import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '../../base/config/fields';
import { type GitConfig, gitConfigFiles, readGitConfig, readGitFile } from './git-config';
import { isWithin, realPathOf } from './real-path';

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** This working tree's own git folder. */
  gitDir: string;
  /** The git folder that all of the repository's working trees share. */
  commonDir: string;
}

/** The repository that a folder lies in, with real paths. */
export function findRepository(folder: string): Repository | undefined {
  for (let root = folder; ; root = dirname(root)) {
    const dotGit = join(root, '.git');
    if (existsSync(dotGit)) {
      const pointer = /^gitdir: (.+)/.exec(readGitFile(dotGit))?.[1];
      const gitDir = realPathOf(pointer ? resolve(root, pointer.trim()) : dotGit);
      const common = readGitFile(join(gitDir, 'commondir')).trim();
      return { root, gitDir, commonDir: common ? realPathOf(resolve(gitDir, common)) : gitDir };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** Whether the git folder points back at the working tree. A command can forge only the way there. */
export function isLinkedWorktree({ root, gitDir, commonDir }: Repository): boolean {
  if (dirname(gitDir) !== join(commonDir, 'worktrees')) return false;
  const backLink = readGitFile(join(gitDir, 'gitdir')).trim();
  return realPathOf(resolve(gitDir, backLink)) === join(root, '.git');
}

/** The git folder of the repository, bare or not, that a remote's path names. */
export function gitFolderAt(path: string): string | undefined {
  for (const folder of [path, `${path}.git`].map(realPathOf)) {
    if (existsSync(join(folder, '.git'))) return findRepository(folder)?.commonDir;
    if (['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)))) return folder;
  }
  return undefined;
}

/** Undefined on a detached HEAD. */
export function currentBranch({ gitDir }: Repository): string | undefined {
  return /^ref: refs\/heads\/(.+)/.exec(readGitFile(join(gitDir, 'HEAD')))?.[1];
}

/** Undefined where the folder is there but cannot be listed. */
function list(folder: string): Dirent[] | undefined {
  try {
    return existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return undefined;
  }
}

function valuesOf(config: GitConfig, name: string): string[] {
  return config.settings.filter((setting) => setting.name === name).map(({ value }) => value);
}

/** A hook is often a link to a script in the working tree. */
function hooksIn(folder: string): string[] {
  const links = list(folder)?.filter((entry) => entry.isSymbolicLink()) ?? [];
  return [folder, ...links.map((link) => join(folder, link.name))];
}

function worktreeControls(commonDir: string): string[] {
  const folder = join(commonDir, 'worktrees');
  const names = ['commondir', 'gitdir', 'config.worktree'];
  const entries = list(folder);
  return (
    entries?.flatMap((entry) => names.map((name) => join(folder, entry.name, name))) ?? [folder]
  );
}

/** A submodule's name may hold slashes, so its git folder can lie at any depth. */
function submoduleControls(folder: string, home: string): string[] {
  const entries = list(folder);
  if (!entries) return [folder];
  if (entries.some((entry) => entry.name === 'config' && !entry.isDirectory())) {
    return gitControlPaths({ gitDir: folder, commonDir: folder }, home);
  }
  return entries
    .filter((entry) => entry.isDirectory())
    .flatMap((entry) => submoduleControls(join(folder, entry.name), home));
}

/** Every path, present or not, whose content decides what the host's git runs in a repository. */
export function gitControlPaths(
  { root, gitDir, commonDir }: Omit<Repository, 'root'> & { root?: string },
  home: string,
): string[] {
  const config = readGitConfig(gitConfigFiles({ gitDir, commonDir }, home), home);
  const trees = root ? [root] : valuesOf(config, 'core.worktree').map((to) => resolve(gitDir, to));
  const hookFolders = trees.flatMap((tree) =>
    valuesOf(config, 'core.hookspath')
      .map((path) => resolve(tree, expandHome(path, home)))
      .filter((folder) => !isWithin(tree, folder)),
  );
  return [
    ...config.files,
    ...trees.filter((tree) => tree !== root).map((tree) => join(tree, '.git')),
    ...[join(commonDir, 'hooks'), ...hookFolders].flatMap(hooksIn),
    join(commonDir, 'config.worktree'),
    join(commonDir, 'commondir'),
    ...worktreeControls(commonDir),
    // All of it, or hooks could be planted for a submodule that has not been cloned yet.
    join(commonDir, 'modules'),
    ...submoduleControls(join(commonDir, 'modules'), home),
  ];
}

/** The repository's main working folder, or the repository itself where it is bare. */
export function mainFolderOf(workspace: string): string | undefined {
  const repository = findRepository(workspace);
  if (repository === undefined || !isLinkedWorktree(repository)) return repository?.root;
  const { commonDir } = repository;
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}
