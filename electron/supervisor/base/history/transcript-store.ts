import type { ToolRecord, TranscriptDetail, TranscriptEvent } from '@shared/transcript-event';
import type { Database } from './database';

/** An agent that polls in a loop must not make its row's records too large to open. */
const MAX_TOOL_RECORDS = 200;

interface EventRow extends Omit<TranscriptEvent, 'parent_id' | 'detail'> {
  parent_id: number | null;
  detail: string;
}

/** `quotes` is JSON, and says where output was taken out of `result`. */
export type StoredToolRecord = ToolRecord & { quotes: string | null };

export interface TranscriptPage {
  session_id: string;
  owner?: string;
  before?: number;
  limit: number;
}

export class TranscriptStore {
  constructor(private readonly database: Database) {}

  append(event: Omit<TranscriptEvent, 'id'>): TranscriptEvent {
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO transcript_events (session_id, owner, at, parent_id, detail)
       VALUES (?, ?, ?, ?, ?)`,
      event.session_id,
      event.owner,
      event.at,
      event.parent_id ?? null,
      JSON.stringify(event.detail),
    );
    return { id: Number(lastInsertRowid), ...event };
  }

  hasCalls(sessionId: string): boolean {
    const sql = `SELECT 1 FROM transcript_events WHERE session_id = ? AND detail ->> 'kind' != 'notice'`;
    return this.database.get(sql, sessionId) !== undefined;
  }

  /** Newest first. */
  page({ session_id, owner, before, limit }: TranscriptPage): TranscriptEvent[] {
    const rows = this.database.all<EventRow>(
      `SELECT * FROM transcript_events
       WHERE session_id = ? AND id < ? AND owner = coalesce(?, owner)
       ORDER BY id DESC LIMIT ?`,
      session_id,
      before ?? Number.MAX_SAFE_INTEGER,
      owner ?? null,
      limit,
    );
    return rows.map((row) => ({
      ...row,
      parent_id: row.parent_id ?? undefined,
      detail: JSON.parse(row.detail) as TranscriptDetail,
    }));
  }

  addToolRecord(executionId: string, record: Omit<StoredToolRecord, 'id'>): void {
    this.database.run(
      `INSERT INTO tool_records (execution_id, owner, at, tool, is_error, input, result, quotes)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      executionId,
      record.owner,
      record.at,
      record.tool,
      Number(record.is_error),
      record.input,
      record.result,
      record.quotes,
    );
  }

  /** The first record and the latest ones, oldest first. */
  toolRecords(executionId: string): StoredToolRecord[] {
    const rows = this.database.all<Omit<StoredToolRecord, 'is_error'> & { is_error: number }>(
      `SELECT id, at, owner, tool, input, result, quotes, is_error FROM tool_records WHERE id IN (
         SELECT min(id) FROM tool_records WHERE execution_id = :executionId
         UNION SELECT id FROM (
           SELECT id FROM tool_records WHERE execution_id = :executionId ORDER BY id DESC LIMIT :limit
         )
       ) ORDER BY id`,
      { executionId, limit: MAX_TOOL_RECORDS },
    );
    return rows.map((row) => ({ ...row, is_error: row.is_error === 1 }));
  }
}
