import type { ToolRecord, TranscriptDetail, TranscriptEvent } from '@shared/transcript-event';
import { type TranscriptPage, TranscriptStore } from '../../base/history/transcript-store';
import {
  putBackQuotes,
  type Quote,
  type QuoteReference,
  type ReadSource,
  takeOutQuotes,
} from '../../base/output/quotes';
import type { Caller } from '../../base/runtime/caller';
import type { Services } from '../../base/services';

/** What happened in each session, in order: stored first, then announced. */
export class Transcript {
  private readonly store: TranscriptStore;

  constructor(private readonly services: Services) {
    this.store = new TranscriptStore(services.database);
  }

  append(caller: Caller, detail: TranscriptDetail, parentId?: number): TranscriptEvent {
    const { database, bus, clock } = this.services;
    const event = this.store.append({
      session_id: caller.sessionId,
      owner: caller.owner,
      at: clock.now(),
      parent_id: parentId,
      detail,
    });
    database.afterCommit(() => bus.publish({ type: 'transcript', event }));
    return event;
  }

  /** Oldest first. */
  page(page: TranscriptPage): { events: TranscriptEvent[]; hasOlder: boolean } {
    const newest = this.store.page({ ...page, limit: page.limit + 1 });
    return { events: newest.slice(0, page.limit).reverse(), hasOlder: newest.length > page.limit };
  }

  isEmpty(sessionId: string): boolean {
    return this.store.page({ session_id: sessionId, limit: 1 }).length === 0;
  }

  /** Whether an agent has done anything there. Mail that waits for it does not count. */
  hasCalls(sessionId: string): boolean {
    return this.store.hasCalls(sessionId);
  }

  addToolRecord(
    executionId: string,
    record: Omit<ToolRecord, 'id' | 'at'> & { quotes?: Quote[] },
  ): void {
    const { result, references } = takeOutQuotes(record.result, record.quotes ?? []);
    const quotes = references.length === 0 ? null : JSON.stringify(references);
    const at = this.services.clock.now();
    this.store.addToolRecord(executionId, { ...record, result, quotes, at });
  }

  /** `read` gives the execution's output, which the results quote. */
  async toolRecords(executionId: string, read: ReadSource): Promise<ToolRecord[]> {
    const records: ToolRecord[] = [];
    for (const { quotes, ...record } of this.store.toolRecords(executionId)) {
      const references = JSON.parse(quotes ?? '[]') as QuoteReference[];
      const result = await putBackQuotes({ result: record.result, references }, read);
      records.push({ ...record, result });
    }
    return records;
  }
}
