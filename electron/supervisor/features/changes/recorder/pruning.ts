import { DAY_MS } from '@shared/display/quantities';
import type { ActionSelection } from '../../../base/history/checkpoints/action-store';
import { forgetWorkspace, keptWorkspaces } from '../../../base/history/checkpoints/entry-store';
import type { Store } from './store';

/** The oldest checkpoints go once the store is this full, so that new ones still find room. */
const HIGH_WATER = 0.9;

export interface Pruned {
  actions: number;
  bytes: number;
}

/** Removes the selected actions, the states of workspaces as old, and contents that only they used. */
function remove(store: Store, selection: ActionSelection, inUse: Set<string>): Pruned {
  const { database } = store;
  const usedBefore = database.usedBytes();
  const actions = store.actions.remove(selection);
  const idle = keptWorkspaces(database).filter(
    ({ root, used_at }) =>
      selection.session_id === undefined &&
      (selection.workspace ?? root) === root &&
      used_at < selection.before &&
      !inUse.has(root),
  );
  for (const { root } of idle) forgetWorkspace(database, root);
  store.contents.removeUnused();
  return { actions, bytes: Math.max(0, usedBefore - database.usedBytes()) };
}

export function prune(
  store: Store,
  selection: ActionSelection,
  inUse: Set<string>,
  dryRun = false,
): Pruned {
  if (dryRun) return store.database.tryOut(() => remove(store, selection, inUse));
  const pruned = store.write(() => remove(store, selection, inUse));
  if (pruned.bytes > 0) store.database.shrink();
  return pruned;
}

export function isNearlyFull(store: Store): boolean {
  return store.database.usedBytes() > HIGH_WATER * store.settings.quota_bytes;
}

/**
 * Applies the age limit, and then the quota, oldest first. The latest action is spared, as it is
 * the likeliest to be undone. Says whether the quota cost any checkpoint.
 */
export function applyLimits(store: Store, now: number, inUse: Set<string>): boolean {
  prune(store, { before: now - store.settings.keep_days * DAY_MS }, inUse);
  let removed = 0;
  while (isNearlyFull(store)) {
    const before = store.actions.medianTime();
    const actions = before === undefined ? 0 : prune(store, { before }, inUse).actions;
    if (actions === 0) break;
    removed += actions;
  }
  return removed > 0;
}
