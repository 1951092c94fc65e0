import { existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { GitStepPlan } from '../../engine/permissions/git-plan';
import type { RuleBook } from '../../engine/permissions/rule-book';
import { readGitFile } from '../../engine/sandbox/git-config';
import { findRepository, isLinkedWorktree } from '../../engine/sandbox/git-repository';
import { entryAt, realPathOf } from '../../engine/sandbox/real-path';
import { DONE, LEAVE_TO_KERNEL } from './held-calls';
import { PinnedFolder } from './pinned-folder';

const CONTROL_FILES = ['commondir', 'gitdir', 'config.worktree'];
const PROFILE_NAME = 'worktree';

/** The read-only files of the worktrees that a line removes or prunes, with their present text. */
export function controlsToRemove(plans: GitStepPlan[], commonDir: string): Map<string, string> {
  const own = plans.filter(
    (plan) => plan.subcommand === 'worktree' && plan.repository?.commonDir === commonDir,
  );
  const operands = (action: string): string[][] =>
    own
      .map((plan) => plan.arguments.operands.map(({ text }) => text))
      .filter(([first]) => first === action);
  const prunes = operands('prune').length > 0;
  const removals = operands('remove');
  const records = join(commonDir, 'worktrees');
  if ((!prunes && removals.length === 0) || !entryAt(records)?.isDirectory()) return new Map();

  const isRemoved = (name: string): boolean => {
    const pointer = resolve(records, name, readGitFile(join(records, name, 'gitdir')).trim());
    const folder = realPathOf(dirname(pointer));
    // Git also takes the last part of a worktree's path as its name.
    const isNamed = removals.some(([, given]) => folder.endsWith(`/${given}`));
    return (
      isNamed ||
      own.some(({ worktree }) => worktree?.action === 'remove' && worktree.folder === folder) ||
      (prunes && !existsSync(pointer))
    );
  };
  const files = readdirSync(records)
    .filter(isRemoved)
    .flatMap((name) => CONTROL_FILES.map((file) => join(records, name, file)))
    .filter((path) => entryAt(path)?.isFile() && realPathOf(path) === path);
  return new Map(files.map((path) => [path, readGitFile(path)]));
}

/** They were opened only to be deleted. Where the worktree is still there, they are put back. */
export function restoreControls(controls: Map<string, string>): string[] {
  const changed = [...controls].filter(
    ([path, text]) =>
      entryAt(dirname(path))?.isDirectory() &&
      (!entryAt(path)?.isFile() || readGitFile(path) !== text),
  );
  for (const [path, text] of changed) {
    using folder = new PinnedFolder(dirname(path));
    rmSync(folder.entry(basename(path)), { force: true, recursive: true });
    writeFileSync(folder.entry(basename(path)), text, { flag: 'wx' });
  }
  return changed.map(([path]) => path);
}

/** Inside the sandbox the folder is a mount point. Only an empty one is ever removed. */
export function removeEmptyFolder(path: string): number {
  try {
    using parent = new PinnedFolder(dirname(path));
    rmdirSync(parent.entry(basename(path)));
    return DONE;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOTEMPTY' ? constants.errno.ENOTEMPTY : LEAVE_TO_KERNEL;
  }
}

/** A session may write a worktree that it was allowed to add, for as long as that is one. */
export function updateWorktreeProfile(
  rules: RuleBook,
  sessionId: string,
  folder: string,
  commonDir: string,
  wasAdded: boolean,
): void {
  const found = existsSync(folder) ? findRepository(folder) : undefined;
  if (found?.root === folder && found.commonDir === commonDir && isLinkedWorktree(found)) {
    if (!wasAdded) return;
    const grant = { access: 'write', path: folder, requested: folder, scope: 'tree' } as const;
    const reach = { patterns: ['*'], whole_line: true, grants: { network: false, paths: [grant] } };
    const origin = { source: 'card', session_id: sessionId, tier: 'workspace-write' } as const;
    rules.add([{ action: 'grant', name: PROFILE_NAME, ...origin, ...reach }]);
    return;
  }
  for (const rule of rules.list()) {
    const isItsProfile =
      rule.action === 'grant' &&
      rule.name === PROFILE_NAME &&
      rule.grants.paths[0]?.path === folder;
    if (isItsProfile) rules.remove(rule.id);
  }
}
