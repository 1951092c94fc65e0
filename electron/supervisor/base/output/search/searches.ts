import type { HistoryFilter } from '@shared/api/history';
import type { SearchStep, TypedPattern } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import { unusedId } from '../../runtime/ids';
import { executionsWithOutput, type SearchParts, searchOutput } from './output-search';
import { preparePattern } from './patterns';

const ID_LENGTH = 10;
const HITS_PER_EXECUTION = 20;
/** A search that nobody pulls does no work, so it is dropped only to make room for another. */
const MAX_OPEN_SEARCHES = 16;

interface OpenSearch {
  steps: AsyncGenerator<SearchStep>;
  cancellation: AbortController;
}

/** The operator's searches of retained output. */
export class Searches {
  private readonly open = new Map<string, OpenSearch>();

  constructor(readonly parts: SearchParts) {}

  async start(typed: TypedPattern, filter: HistoryFilter, caller: AbortSignal): Promise<string> {
    const pattern = await preparePattern(typed, caller);
    const cancellation = new AbortController();
    const query = { pattern, maxHits: HITS_PER_EXECUTION, signal: cancellation.signal };
    const steps = searchOutput(executionsWithOutput(this.parts, filter), this.parts.output, query);
    const id = unusedId(ID_LENGTH, (candidate) => this.open.has(candidate));
    this.open.set(id, { steps, cancellation });
    const [oldest = id] = this.open.keys();
    if (this.open.size > MAX_OPEN_SEARCHES) this.cancel(oldest);
    return id;
  }

  /** Null after the last step, and for a call that is waiting when the search is cancelled. */
  async next(id: string): Promise<SearchStep | null> {
    const search = this.open.get(id);
    if (search === undefined) {
      throw new WatchdeckError('unknown_search', 'That search is over. Start it again.');
    }
    try {
      const step = await search.steps.next();
      if (!step.done) return step.value;
    } catch (error) {
      const wasCancelled = search.cancellation.signal.aborted;
      this.cancel(id);
      if (!wasCancelled) throw error;
    }
    this.cancel(id);
    return null;
  }

  cancel(id: string): void {
    this.open.get(id)?.cancellation.abort();
    this.open.delete(id);
  }

  dispose(): void {
    for (const id of [...this.open.keys()]) this.cancel(id);
  }
}
