import type { ChangeCounts, UndoPlan } from '../changes';
import { formatCount } from './quantities';

export function countFiles({ created, changed, deleted }: ChangeCounts): number {
  return created + changed + deleted;
}

export function countWrites({ counts }: UndoPlan): number {
  return counts.restore + counts.merge + counts.remove;
}

/** Such as `3 files restored, 1 removed, 1 left alone`. */
export function describeUndo({ counts }: UndoPlan): string {
  const amounts: [number, string][] = [
    [counts.restore, 'restored'],
    [counts.merge, 'merged'],
    [counts.remove, 'removed'],
    [counts.conflict + counts.skip, 'left alone'],
  ];
  const phrases = amounts
    .filter(([count]) => count > 0)
    .map(([count, verb], index) => `${index === 0 ? formatCount(count, 'file') : count} ${verb}`);
  return phrases.join(', ') || 'nothing to undo';
}
