import type { ChangeCounts } from '@shared/changes';
import type { FileChange } from '@shared/rehearsal';
import type { StoredChange } from '../../../base/history/checkpoints/change-store';
import { isSameState, type Transition } from '../../../base/history/checkpoints/file-state';
import { folderOf, isAtOrUnder } from './paths';

/** All that some actions did to one path. Its two states are the first and the last. */
export interface PathHistory extends Transition {
  /** Oldest first. There are several where somebody else changed the path in between. */
  runs: Transition[];
  changes: StoredChange[];
  doubt: string | undefined;
}

function runsOf(changes: StoredChange[]): Transition[] {
  const runs: Transition[] = [];
  let previous: Transition | undefined;
  for (const { path, before, after } of changes) {
    // Actions that overlapped each have a copy of the change.
    const isCopy =
      previous && isSameState(previous.before, before) && isSameState(previous.after, after);
    previous = { path, before, after };
    if (isCopy) continue;
    const last = runs.at(-1);
    if (last && isSameState(last.after, before)) last.after = after;
    else runs.push({ path, before, after });
  }
  return runs.filter(({ before, after }) => !isSameState(before, after));
}

/** By path. A path that was left as it had been found is not among them. */
export function historiesOf(changes: StoredChange[]): PathHistory[] {
  const byPath = new Map<string, StoredChange[]>();
  for (const change of changes) {
    const own = byPath.get(change.path) ?? [];
    own.push(change);
    byPath.set(change.path, own);
  }
  return [...byPath.keys()].sort().flatMap((path) => {
    const own = byPath.get(path) ?? [];
    const runs = runsOf(own);
    const [before, after] = [runs[0]?.before, runs.at(-1)?.after];
    if (runs.length === 0 || (!before && !after)) return [];
    const doubt = own.find((change) => change.doubt)?.doubt;
    return { path, before, after, runs, changes: own, doubt };
  });
}

/** Without `paths`, all of them. */
export function selectPaths<Item extends Transition>(items: Item[], paths?: string[]): Item[] {
  return items.filter(({ path }) => paths?.some((chosen) => isAtOrUnder(path, chosen)) ?? true);
}

export function kindOf({ before, after }: Transition): FileChange['kind'] {
  if (before === undefined) return 'created';
  return after === undefined ? 'deleted' : 'changed';
}

/** A folder that came or went with its contents is told by them. */
export function withoutFilledFolders<Item extends Transition>(items: Item[]): Item[] {
  const filled = new Set(items.map(({ path }) => folderOf(path)));
  return items.filter((item) => kindOf(item) === 'changed' || !filled.has(item.path));
}

export function countKinds(transitions: Transition[]): ChangeCounts {
  const counts = { created: 0, changed: 0, deleted: 0 };
  for (const transition of transitions) counts[kindOf(transition)] += 1;
  return counts;
}
