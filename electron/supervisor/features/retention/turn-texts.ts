import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CleanupSelection } from '@shared/api/storage';
import type { TurnRecord } from '@shared/audit/turn-records';
import type { TurnDetail } from '@shared/turn';
import type { Database } from '../../base/history/database';
import { TurnStore } from '../../base/history/turn-store';
import type { Emitter } from '../../base/runtime/emitter';

const BATCH_SIZE = 200;

/** The event without the conversation's words and its diffs. Undefined where it holds none. */
function withoutText(detail: TurnDetail): TurnDetail | undefined {
  if (detail.kind === 'lookup' || detail.kind === 'undo') return undefined;
  if (detail.kind !== 'edit') {
    const answer = detail.kind === 'asked' ? { answer: undefined } : {};
    return detail.text === undefined ? undefined : { ...detail, ...answer, text: undefined };
  }
  if (detail.changes.every(({ diff }) => diff === undefined)) return undefined;
  const changes = detail.changes.map(({ kind, path }) => ({ kind, path, note: 'diff removed' }));
  return { ...detail, changes };
}

/** Removes old prompts, messages and diffs, and gives how many rows had one. The rows stay. */
export async function cleanTurnTexts(
  database: Database,
  { finished_before, ...scope }: CleanupSelection,
  dryRun: boolean,
  signal: AbortSignal,
  removed: Emitter<TurnRecord>,
): Promise<number> {
  const store = new TurnStore(database);
  let count = 0;
  let before: number | undefined;
  do {
    const page = store.page({ ...scope, until: finished_before }, { before, limit: BATCH_SIZE });
    database.transaction(() => {
      for (const record of page.records) {
        const cleaned = withoutText(record.detail);
        if (cleaned === undefined) continue;
        count += 1;
        if (dryRun) continue;
        store.replace(record.id, cleaned);
        removed.emit(record);
      }
    });
    before = page.next;
    await nextTurn();
    signal.throwIfAborted();
  } while (before !== undefined);
  if (!dryRun && count > 0) {
    database.shrink();
    database.emptyLog();
  }
  return count;
}
