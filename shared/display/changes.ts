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

const MAX_RUNNING_NAMED = 3;
const MAX_TITLE_CHARS = 60;

function quoteTitle(title: string): string {
  const start = title.split('\n', 1)[0]?.slice(0, MAX_TITLE_CHARS);
  return `"${start}${start === title ? '' : '…'}"`;
}

/** For the titles of actions that have not ended. Undefined where there are none. */
export function describeRunning(titles: string[] = []): string | undefined {
  if (titles.length === 0) return undefined;
  const named = titles.slice(0, MAX_RUNNING_NAMED).map(quoteTitle).join(', ');
  const more = titles.length - MAX_RUNNING_NAMED;
  return `Still running, and may change more: ${named}${more > 0 ? ` and ${more} more` : ''}.`;
}
