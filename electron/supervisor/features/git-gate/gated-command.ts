import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { expandHome } from '../../base/config/fields';
import type { Wrapper } from '../../base/process/launch-spec';
import { randomId } from '../../base/runtime/ids';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { Approvals } from '../../engine/approvals/approvals';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { GitStepPlan } from '../../engine/permissions/git-plan';
import type { Permissions } from '../../engine/permissions/permissions';
import { configuredPaths } from '../../engine/sandbox/configured-paths';
import { GitRemotes } from '../../engine/sandbox/git-remotes';
import { findRepository, type Repository } from '../../engine/sandbox/git-repository';
import { withStandIns } from '../../engine/sandbox/linux/bwrap-arguments';
import type { Power } from '../../engine/sandbox/powers';
import { entryAt, isWithin, realPathOf } from '../../engine/sandbox/real-path';
import { ChangeCards } from './change-cards';
import { CheckoutGate } from './checkout-gate';
import { answerConfigRename } from './config-gate';
import type { ConfigWriter } from './config-writer';
import { type HeldCall, HeldCalls, LEAVE_TO_KERNEL } from './held-calls';
import { HookCopy } from './hook-copies';
import { findIncomingSettings } from './incoming-settings';
import { submoduleData, watchedGrants } from './openings';
import {
  controlsToRemove,
  removeEmptyFolder,
  restoreControls,
  updateWorktreeProfile,
} from './worktrees';

export interface GateParts {
  services: Services;
  permissions: Permissions;
  approvals: Approvals;
  /** The supervisor's own environment, on whose PATH no agent has a say. */
  env: NodeJS.ProcessEnv;
  writer: ConfigWriter;
  /** Holds the commands' copies of hooks. */
  copies: string;
  /** The watch on protected files, which must not ask again about what a card has allowed. */
  watch: {
    accept(path: string): void;
    expect(path: string, powers: Power[]): void;
  };
}

/** One command with the git grant, from before its mounts are planned until its changes are settled. */
export class GatedCommand {
  private readonly cards: ChangeCards;
  private readonly repository: Repository | undefined;
  private readonly grants: PathGrant[];
  private readonly copies: string;
  private readonly ended = new AbortController();
  private controls = new Map<string, string>();
  private checkout: CheckoutGate | undefined;
  private hooks: HookCopy[] = [];
  private calls: HeldCalls | undefined;

  constructor(
    private readonly live: LiveExecution,
    private readonly workspace: string,
    private readonly plans: GitStepPlan[],
    private readonly parts: GateParts,
  ) {
    this.cards = new ChangeCards(live, parts.approvals);
    this.grants = live.authority.grants.paths.filter(({ access }) => access === 'write');
    const own = findRepository(workspace);
    this.repository = own && this.gitFolders.includes(own.commonDir) ? own : undefined;
    this.copies = join(parts.copies, live.record.execution_id);
  }

  /** Adds to the authority what git must replace. Rejects where the operator refuses a checkout. */
  async open(): Promise<void> {
    const { repository, plans, workspace, live } = this;
    if (repository === undefined || live.authority.tier !== 'workspace-write') return;
    const { places, config } = this.parts.services;
    const machine = { env: this.parts.env, home: places.home };
    const incoming = await findIncomingSettings(plans, workspace, repository, machine);
    if (incoming) {
      this.checkout = new CheckoutGate(incoming, workspace, this.cards, this.parts.watch);
      await this.checkout.askInAdvance(this.ended.signal);
    }
    this.controls = controlsToRemove(plans, repository.commonDir);
    const { readOnly, unreadable } = configuredPaths(config.current, workspace, places.home);
    // What the operator has protected or granted by name stays as they chose.
    const isUndecided = (path: string): boolean =>
      ![...readOnly, ...unreadable].some((closed) => isWithin(path, closed)) &&
      !this.grants.some((grant) => grant.path === path);
    const paths = [
      ...(incoming?.paths ?? []),
      ...submoduleData(plans, repository, places.home),
      ...this.controls.keys(),
    ];
    const opened = watchedGrants(paths.filter(isUndecided));
    if (opened.length === 0 || live.isFinished) return;
    const { grants } = live.authority;
    live.authorize({
      ...live.authority,
      grants: { ...grants, paths: [...grants.paths, ...opened] },
    });
  }

  /** The sandbox with the gate in it, and with copies in the place of the hooks. */
  async enclose(wrapper: Wrapper): Promise<Wrapper> {
    const { services } = this.parts;
    this.checkout?.announceAllowed();
    this.hooks = this.hookFolders(wrapper).flatMap((folder, index) => {
      try {
        return new HookCopy(folder, join(this.copies, String(index)));
      } catch (error) {
        log.warn(`The hooks in ${folder} stay read-only`, error);
        return [];
      }
    });
    const socket = join(services.places.runtime, `g-${randomId(8)}`);
    this.calls = await HeldCalls.listen(socket, (call) => this.answer(call));
    const standIns = this.hooks.map(({ copy, folder }) => ({ source: copy, path: folder }));
    const removable = this.worktrees.map(({ folder }) => folder);
    const heldRefs = this.checkout?.heldRefs ?? [];
    return { ...withStandIns(wrapper, standIns), gitGate: { socket, heldRefs, removable } };
  }

  /** Runs once the command's processes are gone. It may wait for a card about hooks. */
  async conclude(): Promise<Hint[]> {
    await this.close();
    try {
      for (const path of restoreControls(this.controls)) {
        this.cards.tell(`${path} was put back, as its worktree is still there.`);
      }
      this.settleWorktrees();
      for (const copy of this.hooks) await this.settleHooks(copy);
    } finally {
      await rm(this.copies, { recursive: true, force: true });
    }
    return this.cards.hints;
  }

  /** Withdraws a card that holds a call, and leaves further calls to the kernel. */
  async close(): Promise<void> {
    this.ended.abort();
    await this.calls?.close();
  }

  private get gitFolders(): string[] {
    return this.grants.filter(({ scope }) => scope === 'git').map(({ path }) => path);
  }

  private get trees(): string[] {
    return this.grants.filter(({ scope }) => scope === 'tree').map(({ path }) => path);
  }

  /** The granted folders that the line adds or removes as worktrees. */
  private get worktrees(): NonNullable<GitStepPlan['worktree']>[] {
    return this.plans.flatMap(({ worktree }) =>
      worktree && this.trees.includes(worktree.folder) ? worktree : [],
    );
  }

  private hookFolders({ masks, binds = [] }: Wrapper): string[] {
    const { repository, live } = this;
    // A durable job can outlive the supervisor that would have to ask about its copy.
    if (repository === undefined || live.record.durable) return [];
    const { home } = this.parts.services.places;
    const configured = new GitRemotes(repository, home).value('core.hookspath');
    const folders = [join(repository.commonDir, 'hooks')];
    if (configured) folders.push(resolve(repository.root, expandHome(configured, home)));
    const mounted = binds.map(({ path }) => path);
    // A copy would show what the sandbox hides there, and cover what a grant opens.
    const special = [
      ...(masks?.hidden ?? []),
      ...(masks?.replaced ?? []).map(({ path }) => path),
      ...this.grants.map(({ path }) => path),
      this.workspace,
    ];
    return [...new Set(folders)].filter(
      (folder) =>
        mounted.includes(folder) &&
        realPathOf(folder) === folder &&
        entryAt(folder)?.isDirectory() &&
        !special.some((path) => isWithin(path, folder)),
    );
  }

  private async answer({ operation, path }: HeldCall): Promise<number> {
    if (operation === 'ref') {
      return this.checkout?.answerRefUpdate(path, this.ended.signal) ?? LEAVE_TO_KERNEL;
    }
    if (operation === 'rmdir') {
      const isWorktree = this.worktrees.some(({ folder }) => folder === path);
      return isWorktree ? removeEmptyFolder(path) : LEAVE_TO_KERNEL;
    }
    const { writer, watch, services } = this.parts;
    const { home, cache } = services.places;
    const root = this.repository?.root ?? this.workspace;
    const place = { root, home, writable: [this.workspace, cache, ...this.trees] };
    const { gitFolders, cards } = this;
    const parts = {
      gitFolders,
      place,
      writer,
      cards,
      allowed: (file: string): void => watch.accept(file),
    };
    return answerConfigRename(path, parts, this.ended.signal);
  }

  private settleWorktrees(): void {
    const { repository, live } = this;
    if (repository === undefined) return;
    for (const { action, folder } of this.worktrees) {
      const isAdded = action === 'add';
      // The grant made the folder, and git may have failed before it came to use it.
      if (isAdded && this.grants.some((grant) => grant.path === folder && grant.create))
        removeEmptyFolder(folder);
      updateWorktreeProfile(
        this.parts.permissions.rules,
        live.record.session_id,
        folder,
        repository.commonDir,
        isAdded,
      );
    }
  }

  private async settleHooks(copy: HookCopy): Promise<void> {
    try {
      const change = copy.changes();
      if (change === undefined) return;
      const refusal = await this.cards.refusalOf(change);
      if (refusal === undefined) for (const path of change.apply()) this.parts.watch.accept(path);
      else
        this.cards.tell(
          `The hooks in ${copy.folder} are as they were before this command. ${refusal}`,
        );
    } catch (error) {
      this.cards.tell(
        `The hooks in ${copy.folder} did not take this command's changes: ${messageOf(error)}.`,
      );
    }
  }
}
