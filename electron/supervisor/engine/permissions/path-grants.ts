import { existsSync, type Stats, statSync } from 'node:fs';
import { dirname, isAbsolute, join, sep } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import { messageOf, WatchdeckError } from '@shared/errors';
import { findRepository } from '../sandbox/git-repository';
import { grantRefusal, type ProtectedPaths } from '../sandbox/protected-paths';
import { identityOf, isWithin, realPathOf } from '../sandbox/real-path';

const MAX_PATH_CHARS = 4096;
const KERNEL_FOLDERS = ['/dev', '/sys'];

function refusal(path: string, cause: string): WatchdeckError {
  return new WatchdeckError('invalid_grant', `${JSON.stringify(path.slice(0, 300))} ${cause}.`);
}

/** Undefined where the path is missing. */
function inspect(requested: string): Stats | undefined {
  try {
    return statSync(requested);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw refusal(requested, `cannot be examined (${messageOf(error)})`);
  }
}

function creatingGrant(requested: string, path: string, access: PathGrant['access']): PathGrant {
  if (access === 'read') throw refusal(requested, 'does not exist, so there is nothing to read');
  // As in `missing/../real`, which the kernel does not follow.
  if (existsSync(path)) throw refusal(requested, `does not exist. Name it as ${path}`);
  if (KERNEL_FOLDERS.some((folder) => isWithin(path, folder))) {
    throw refusal(requested, "does not exist, and no grant makes it among the kernel's files");
  }
  const isFolder = requested.endsWith('/') || requested.endsWith(sep);
  return { access, path, requested, scope: isFolder ? 'tree' : 'file', create: true };
}

/** Turns the paths that an agent names into what would really be opened, in one workspace. */
export class PathGrants {
  constructor(
    private readonly workspace: string,
    readonly protection: ProtectedPaths,
  ) {}

  /**
   * Throws where the path is malformed, or where no grant may open it. A missing path can be granted
   * for writing: as a new folder where it ends with a slash, and else as a new file.
   */
  resolve(requested: string, access: PathGrant['access']): PathGrant {
    if (!isAbsolute(requested) || requested.includes('\0') || requested.length > MAX_PATH_CHARS) {
      throw refusal(requested, 'is not an absolute path. Name it from /, with no ~ or variable');
    }
    const target = realPathOf(requested);
    const obstacle = this.obstacleTo(target, access);
    if (obstacle !== undefined) {
      throw new WatchdeckError('invalid_grant', `${obstacle} Do without it, or ask the operator.`);
    }
    const git = access === 'write' ? this.gitGrantFor(target) : undefined;
    if (git !== undefined) return { ...git, requested };

    const stats = inspect(requested);
    if (stats === undefined) return creatingGrant(requested, target, access);
    let scope: PathGrant['scope'];
    if (stats.isDirectory()) scope = 'tree';
    else if (stats.isFile()) scope = 'file';
    else if (stats.isSocket()) scope = 'socket';
    else
      throw refusal(
        requested,
        'is a device or a pipe. Only files, folders and sockets can be granted',
      );
    return { access, path: target, requested, scope, identity: identityOf(target) };
  }

  /** The grant of the "local git" profile, where the workspace is in a repository. */
  gitGrant(): PathGrant | undefined {
    const path = findRepository(this.workspace)?.commonDir;
    return path === undefined ? undefined : this.gitGrantAt(path);
  }

  /** The same for any git folder, such as a submodule's or a local remote's. */
  gitGrantAt(path: string): PathGrant | undefined {
    if (realPathOf(path) !== path || !existsSync(join(path, 'HEAD'))) return undefined;
    if (this.obstacleTo(path, 'write') !== undefined) return undefined;
    const identity = identityOf(path);
    return { access: 'write', path, requested: path, scope: 'git', identity };
  }

  /** A remembered grant as it stands now. Undefined where its path has become something else. */
  refresh(grant: PathGrant): PathGrant | undefined {
    try {
      const name = grant.scope === 'tree' ? grant.path + sep : grant.path;
      const current =
        grant.scope === 'git' ? this.gitGrantAt(grant.path) : this.resolve(name, grant.access);
      if (current?.create && !grant.create) return undefined;
      return current?.path === grant.path && current.scope === grant.scope ? current : undefined;
    } catch {
      return undefined;
    }
  }

  /** The folders that the operator may open in place of a granted path, nearest first. */
  containingTrees(grant: PathGrant): string[] {
    const trees: string[] = [];
    if (grant.scope === 'git' || grant.scope === 'socket') return trees;
    for (let tree = dirname(grant.path); tree !== dirname(tree); tree = dirname(tree)) {
      const keepsTheGrant = this.treeOpens({ ...grant, path: tree, scope: 'tree' }, grant);
      const isPlainTree = grant.access === 'read' || this.gitGrantFor(tree) === undefined;
      const isOpenable = existsSync(tree) && !this.obstacleTo(tree, grant.access);
      if (keepsTheGrant && isPlainTree && isOpenable) trees.push(tree);
    }
    return trees;
  }

  /** Whether granting `tree` opens `grant` too. A protected path inside a tree stays closed. */
  treeOpens(tree: PathGrant, grant: PathGrant): boolean {
    if (tree.scope !== 'tree' || grant.scope === 'git' || grant.scope === 'socket') return false;
    if (tree.access === 'read' && grant.access === 'write') return false;
    return (
      isWithin(grant.path, tree.path) &&
      !this.closedInside(tree).some((closed) => isWithin(grant.path, closed))
    );
  }

  /** The protected paths under a granted tree. */
  closedInside(tree: PathGrant): string[] {
    const { sealed, unreadable, neverWritable, readOnly } = this.protection;
    const closed = [...sealed, ...unreadable];
    if (tree.access === 'write') closed.push(...neverWritable, ...readOnly);
    return closed.filter((path) => path !== tree.path && isWithin(path, tree.path));
  }

  /** Whether the `workspace-write` tier already lets a command create this path. */
  isCreatable(requested: string): boolean {
    if (!isAbsolute(requested) || requested.length > MAX_PATH_CHARS) return false;
    const target = realPathOf(requested);
    const workspace: PathGrant = {
      access: 'write',
      path: this.workspace,
      requested,
      scope: 'tree',
    };
    return this.treeOpens(workspace, { ...workspace, path: target }) && !existsSync(target);
  }

  private obstacleTo(path: string, access: PathGrant['access']): string | undefined {
    if (path === dirname(path)) return 'The whole file system cannot be granted.';
    return grantRefusal(this.protection, path, access);
  }

  /** A write of `.git`, or of a lock file that git could not make there, means the git grant. */
  private gitGrantFor(target: string): PathGrant | undefined {
    const repository = findRepository(this.workspace);
    if (repository === undefined) return undefined;
    const { commonDir, root } = repository;
    const isGitData =
      target === commonDir ||
      target === join(root, '.git') ||
      dirname(target) === join(commonDir, 'worktrees') ||
      (isWithin(target, commonDir) && target.endsWith('.lock'));
    return isGitData ? this.gitGrant() : undefined;
  }
}
