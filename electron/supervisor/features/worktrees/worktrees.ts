import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Worktree, WorktreeWork } from '@shared/api/hosting';
import { holdsWork, WORKTREES_TOPIC } from '@shared/api/hosting';
import { toFailure, WatchdeckError } from '@shared/errors';
import type { Session } from '@shared/session';
import { WorktreeStore } from '../../base/history/worktree-store';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import { mainFolderOf } from '../../engine/sandbox/git-repository';
import { entryAt, isWithin, realPathOf } from '../../engine/sandbox/real-path';
import type { Environment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import type { Git } from './host-git';
import { hostGit, succeeds } from './host-git';
import { copyIncludedFiles } from './included-files';
import { inspectWork } from './worktree-work';

export interface WorktreeParts {
  services: Services;
  sessions: Sessions;
  executions: Executions;
  loginEnvironment: Environment;
  /** Keeps what `remove` deletes, and gives the id to undo. With no checkpoint it throws instead. */
  recordRemoval(sessionId: string, folder: string, remove: () => Promise<void>): Promise<string>;
  closeSession(id: string): Promise<unknown>;
}

export type NewWorktree = Omit<Worktree, 'session_id' | 'created_at'>;

function refusal(message: string): WatchdeckError {
  return new WatchdeckError('worktree_refused', message);
}

/** The git worktrees that Watchdeck makes for agents. It touches no other. */
export class Worktrees {
  private readonly store: WorktreeStore;
  private lastCreation: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: WorktreeParts) {
    this.store = new WorktreeStore(parts.services.database);
  }

  list(): Worktree[] {
    return this.store.list();
  }

  /** Makes a locked worktree on a new branch from `folder`'s HEAD, beside its repository. */
  create(folder: string, branch: string, allowsDirty: boolean): Promise<NewWorktree> {
    // One at a time, or the loser of a race for a name would take back the winner's worktree.
    const creation = this.lastCreation.then(() => this.add(folder, branch, allowsDirty));
    this.lastCreation = succeeds(creation);
    return creation;
  }

  /** From here on it is listed, and outlives a restart. */
  keep(worktree: NewWorktree, session_id: string): void {
    this.store.save({ ...worktree, session_id, created_at: this.parts.services.clock.now() });
    this.announce();
  }

  /** Takes back a worktree in which no agent ever worked. */
  async discard(worktree: NewWorktree): Promise<void> {
    await succeeds(this.removeFolder(worktree));
    await this.forget(worktree);
  }

  async inspect(path: string): Promise<WorktreeWork> {
    const worktree = this.get(path);
    if (!existsSync(worktree.path))
      return { uncommitted: [], untracked: [], unpushed: [], not_kept: [], digest: 'gone' };
    const { max_file_bytes } = this.parts.services.config.current.checkpoints;
    return inspectWork(this.git(worktree.path), worktree, max_file_bytes);
  }

  /** Its branch stays, unless it has no commit of its own. Gives the id that brings its files back. */
  async remove(path: string, digest: string | undefined): Promise<string | undefined> {
    const worktree = this.get(path);
    this.refuseWhileUsed(worktree);
    await this.refuseLooseCommits(worktree);
    const work = await this.inspect(path);
    if (holdsWork(work) && digest !== work.digest) {
      throw refusal(
        `${worktree.path} holds work that you have not been shown, and was left as it is. Look at it again.`,
      );
    }
    const removeFolder = (): Promise<void> => {
      // The checkpoint took time, in which something may have started.
      this.refuseWhileUsed(worktree);
      return this.removeFolder(worktree);
    };
    // Where git holds everything, a missing checkpoint is no reason to keep the worktree.
    const isInGit = work.uncommitted.length + work.untracked.length === 0;
    const undoId = await this.parts
      .recordRemoval(worktree.session_id, worktree.path, removeFolder)
      .catch(async (error: unknown) => {
        if (!isInGit || toFailure(error).code !== 'no_checkpoint') throw error;
        await removeFolder();
        return undefined;
      });
    await Promise.all(this.sessionsIn(worktree).map(({ id }) => this.parts.closeSession(id)));
    await this.forget(worktree);
    return undoId;
  }

  /** A closed session's worktree is no longer in use, so git may prune or remove it. */
  async forgetSession(sessionId: string): Promise<void> {
    const worktree = this.list().find(({ session_id }) => session_id === sessionId);
    if (worktree)
      await succeeds(this.git(worktree.repository)(['worktree', 'unlock', worktree.path]));
  }

  private async add(folder: string, branch: string, allowsDirty: boolean): Promise<NewWorktree> {
    const git = this.git(folder);
    await this.checkSource(git, folder, allowsDirty);
    const root = (await git(['rev-parse', '--show-toplevel'])).trim();
    const repository = mainFolderOf(root) ?? root;
    const path = join(
      dirname(repository),
      `${basename(repository)}.worktrees`,
      branch.replaceAll('/', '-'),
    );
    await this.checkTarget(git, branch, path);
    const base = (await git(['rev-parse', 'HEAD'])).trim();
    const worktree = { path, repository, branch, base };
    try {
      await git(['worktree', 'add', '--no-track', '-b', branch, path, base]);
      await git(['worktree', 'lock', '--reason', 'An agent of Watchdeck works here.', path]);
      await copyIncludedFiles(this.git(root), root, path);
    } catch (error) {
      await this.discard(worktree);
      throw error;
    }
    return worktree;
  }

  private get(path: string): Worktree {
    const worktree = this.list().find(
      (known) => known.path === path || known.path === realPathOf(path),
    );
    if (worktree !== undefined) return worktree;
    const message = `Watchdeck did not make ${path}, so it leaves it alone. "watchdeck worktree list" shows those that it made.`;
    throw new WatchdeckError('unknown_worktree', message);
  }

  private git(folder: string): Git {
    return hostGit(folder, this.parts.loginEnvironment);
  }

  private async checkSource(git: Git, folder: string, allowsDirty: boolean): Promise<void> {
    const isBare = await git(['rev-parse', '--is-bare-repository']).catch(() => undefined);
    if (isBare === undefined)
      throw refusal(`${folder} is in no git repository, so it can have no worktree.`);
    if (isBare.trim() === 'true')
      throw refusal(`${folder} is a bare repository. Name a clone or a worktree of it.`);
    if (!(await succeeds(git(['rev-parse', '--verify', 'HEAD'])))) {
      throw refusal(`${folder} has no commit yet, so a worktree has nothing to start from.`);
    }
    const changes = await git([
      'status',
      '--porcelain',
      '--untracked-files=no',
      '--ignore-submodules=dirty',
    ]);
    if (changes === '' || allowsDirty) return;
    const message = `${folder} has uncommitted changes, which a new worktree would not get. Commit or stash them, or start from the last commit anyway (--allow-dirty).`;
    throw new WatchdeckError('dirty_repository', message);
  }

  private async checkTarget(git: Git, branch: string, path: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    if (branch.startsWith('-') || !(await succeeds(git(['check-ref-format', ref])))) {
      throw refusal(`"${branch}" is not a name that git takes for a branch.`);
    }
    if (await succeeds(git(['show-ref', '--verify', '--quiet', ref]))) {
      throw refusal(`The branch ${branch} already exists. Choose another name.`);
    }
    if (entryAt(path) !== undefined)
      throw refusal(`${path} already exists. Choose another branch name.`);
    if (realPathOf(path) !== path)
      throw refusal(`${dirname(path)} is a link, so no worktree is made there.`);
  }

  private sessionsIn({ path }: Worktree): Session[] {
    const { sessions } = this.parts;
    return sessions
      .recent()
      .filter(({ id, workspace }) => sessions.isOpen(id) && isWithin(workspace, path));
  }

  private refuseWhileUsed(worktree: Worktree): void {
    const { path } = worktree;
    const agent = this.sessionsIn(worktree).find(
      ({ connected, hosting }) => connected || (hosting && hosting.state !== 'stopped'),
    );
    if (agent)
      throw refusal(`The agent of session ${agent.id} still runs in ${path}. Stop it first.`);
    const running = this.parts.executions
      .allLive()
      .find(({ record }) => isWithin(record.cwd, path));
    if (running)
      throw refusal(
        `Execution ${running.record.execution_id} still runs in ${path}. Stop it first.`,
      );
  }

  /** Only the worktree's own HEAD holds commits that were made while it was detached. */
  private async refuseLooseCommits({ path }: Worktree): Promise<void> {
    if (!existsSync(path)) return;
    const elsewhere = ['--branches', '--tags', '--remotes'];
    if ((await this.git(path)(['rev-list', '-1', 'HEAD', '--not', ...elsewhere])) === '') return;
    throw refusal(
      `${path} has commits that are on no branch, and would be lost. Run "git switch -c NAME" there first.`,
    );
  }

  private async removeFolder({ repository, path }: NewWorktree): Promise<void> {
    const git = this.git(repository);
    const listing = await git(['worktree', 'list', '--porcelain']);
    // Twice, as it is locked. What it holds has been shown and made safe by now.
    if (listing.split('\n').includes(`worktree ${path}`))
      await git(['worktree', 'remove', '--force', '--force', path]);
  }

  private async forget({ repository, path, branch, base }: NewWorktree): Promise<void> {
    // With the old value named, git deletes the branch only if it has not moved.
    await succeeds(this.git(repository)(['update-ref', '-d', `refs/heads/${branch}`, base]));
    await succeeds(rmdir(dirname(path)));
    this.store.remove(path);
    this.announce();
  }

  private announce(): void {
    this.parts.services.bus.publish({ type: 'changed', topic: WORKTREES_TOPIC });
  }
}
