import { setImmediate as nextTurn } from 'node:timers/promises';
import { isSameState } from '../../../base/history/checkpoints/file-state';
import { diffOf } from './change-report';
import type { RecorderEvent } from './messages';
import { historiesOf } from './path-history';
import type { Store } from './store';

const FILES_AT_ONCE = 50;

/** Keeps each session's count of files and lines, at a cost that grows only with what changed. */
export class SessionTotals {
  private readonly stale = new Map<string, Set<string>>();

  constructor(
    private readonly store: Store,
    private readonly tell: (event: RecorderEvent) => void,
  ) {}

  markStale(sessionId: string, paths: Iterable<string>): void {
    const stale = this.stale.get(sessionId) ?? new Set();
    for (const path of paths) stale.add(path);
    this.stale.set(sessionId, stale);
  }

  async update(): Promise<void> {
    for (const [sessionId, stale] of this.stale) {
      this.stale.delete(sessionId);
      const paths = [...stale];
      while (paths.length > 0) {
        const batch = paths.splice(-FILES_AT_ONCE);
        this.store.write(() => {
          for (const path of batch) this.count(sessionId, path);
        });
        await nextTurn();
      }
      const totals = this.store.changes.sessionTotals(sessionId);
      this.tell({ type: 'session_totals', sessionId, totals });
    }
  }

  private count(sessionId: string, path: string): void {
    const { changes, contents } = this.store;
    const [history] = historiesOf(changes.ofSessionFile(sessionId, path));
    const isFolder = (history?.after ?? history?.before)?.type === 'folder';
    if (history === undefined || isFolder || isSameState(history.before, history.after)) {
      changes.setSessionFile(sessionId, path);
      return;
    }
    const { added_lines = 0, removed_lines = 0 } = diffOf(history, contents);
    changes.setSessionFile(sessionId, path, [added_lines, removed_lines]);
  }
}
