import { type BigIntStats, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import { messageOf, WatchdeckError } from '@shared/errors';
import { isInside, kindOf, realTarget } from './paths';
import type { Protection } from './protection';
import { findRepository } from './repository';

const MAX_PATH_CHARS = 4096;
/** The sandbox has its own of these. The host's would open its processes and devices. */
const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];

function refusal(path: string, cause: string): WatchdeckError {
  return new WatchdeckError('invalid_grant', `${JSON.stringify(path.slice(0, 300))} ${cause}.`);
}

function identityOf(stats: BigIntStats): string {
  return `${stats.dev}:${stats.ino}`;
}

/** Turns the paths that an agent names into what would really be opened, in one workspace. */
export class PathGrants {
  constructor(
    private readonly workspace: string,
    readonly protection: Protection,
  ) {}

  /** Throws where the path is malformed or missing, or where no grant may open it. */
  resolve(requested: string, access: PathGrant['access']): PathGrant {
    if (!isAbsolute(requested) || requested.includes('\0') || requested.length > MAX_PATH_CHARS) {
      throw refusal(requested, 'is not an absolute path. Name it from /, with no ~ or variable');
    }
    const target = realTarget(requested);
    const obstacle = this.obstacleTo(target, access);
    if (obstacle !== undefined) throw refusal(requested, obstacle);
    const git = access === 'write' ? this.gitGrantFor(target) : undefined;
    if (git !== undefined) return { ...git, requested };

    const stats = this.inspect(requested, target);
    let scope: PathGrant['scope'];
    if (stats.isDirectory()) scope = 'tree';
    else if (stats.isFile()) scope = 'file';
    else if (stats.isSocket()) scope = 'socket';
    else
      throw refusal(
        requested,
        'is a device or a pipe. Only files, folders and sockets can be granted',
      );
    return { access, path: target, requested, scope, identity: identityOf(stats) };
  }

  /** The grant of the "local git" profile, where the workspace is in a repository. */
  gitGrant(): PathGrant | undefined {
    const path = findRepository(this.workspace)?.commonDir;
    if (path === undefined || this.obstacleTo(path, 'write') !== undefined) return undefined;
    const identity = identityOf(statSync(path, { bigint: true }));
    return { access: 'write', path, requested: path, scope: 'git', identity };
  }

  /** A remembered grant as it stands now. Undefined where its path has become something else. */
  refresh(grant: PathGrant): PathGrant | undefined {
    try {
      const current =
        grant.scope === 'git' ? this.gitGrant() : this.resolve(grant.path, grant.access);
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
      if (keepsTheGrant && isPlainTree && !this.obstacleTo(tree, grant.access)) trees.push(tree);
    }
    return trees;
  }

  /** Whether granting `tree` opens `grant` too. A protected path inside a tree stays closed. */
  treeOpens(tree: PathGrant, grant: PathGrant): boolean {
    if (tree.scope !== 'tree' || grant.scope === 'git' || grant.scope === 'socket') return false;
    if (tree.access === 'read' && grant.access === 'write') return false;
    return (
      isInside(grant.path, tree.path) &&
      !this.closedInside(tree).some((closed) => isInside(grant.path, closed))
    );
  }

  /** The protected paths under a granted tree. */
  closedInside(tree: PathGrant): string[] {
    const { sealed, hidden, neverWritable, readOnly } = this.protection;
    const closed = [...sealed, ...hidden];
    if (tree.access === 'write') closed.push(...neverWritable, ...readOnly);
    return closed.filter((path) => path !== tree.path && isInside(path, tree.path));
  }

  /** Whether the `workspace-write` tier already lets a command create this path. */
  isCreatable(requested: string): boolean {
    if (!isAbsolute(requested) || requested.length > MAX_PATH_CHARS) return false;
    const target = realTarget(requested);
    const workspace: PathGrant = {
      access: 'write',
      path: this.workspace,
      requested,
      scope: 'tree',
    };
    return this.treeOpens(workspace, { ...workspace, path: target }) && !existsSync(target);
  }

  private obstacleTo(path: string, access: PathGrant['access']): string | undefined {
    const isUnder = (folders: readonly string[]): boolean =>
      folders.some((folder) => isInside(path, folder));
    if (isUnder(this.protection.sealed)) {
      return "belongs to Watchdeck's own state, which no grant opens";
    }
    if (access === 'write' && isUnder(this.protection.neverWritable)) {
      return 'controls Watchdeck itself, so no grant makes it writable. Ask the operator to change it';
    }
    if (path === dirname(path) || isUnder(KERNEL_FOLDERS)) {
      return 'cannot be granted. Name a narrower path, or ask for require_escalated';
    }
    return undefined;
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
      (isInside(target, commonDir) && target.endsWith('.lock'));
    return isGitData ? this.gitGrant() : undefined;
  }

  private inspect(requested: string, target: string): BigIntStats {
    try {
      return statSync(realpathSync.native(requested), { bigint: true });
    } catch (error) {
      const code = (error as NodeJS.ErrnoException).code;
      if (code !== 'ENOENT') throw refusal(requested, `cannot be examined (${messageOf(error)})`);
      let folder = dirname(target);
      while (kindOf(folder) !== 'folder' && folder !== dirname(folder)) folder = dirname(folder);
      throw refusal(
        requested,
        `does not exist, and only what exists can be granted. To create it, request write access to the folder ${folder}`,
      );
    }
  }
}
