import type { TurnFilter } from '@shared/api/history';
import type { Decision } from '@shared/approval';
import type { TurnRecord } from '@shared/audit/turn-records';
import { textsOf } from '@shared/transcript/turn-wording';
import type { TurnDetail } from '@shared/turn';
import type { Database } from './database';

/** Spelled as in the index `turn_events`, or SQLite would not use it. */
const IS_TURN_EVENT =
  "detail ->> 'kind' IN ('prompt', 'turn_end', 'edit', 'lookup', 'asked', 'undo')";
/** So that one page never holds the supervisor up for long. */
const MAX_EXAMINED_ROWS = 500;
const MAX_EXAMINED_CHARS = 2_000_000;

type Row = Omit<TurnRecord, 'detail' | 'decisions'> & { detail: string };
type Page = { before?: number | undefined; limit: number };

function isSelected(row: Row, filter: TurnFilter): boolean {
  const { session_id = row.session_id, workspace = row.workspace } = filter;
  const { since = 0, until = Infinity } = filter;
  const isInTime = row.at >= since && row.at < until;
  return isInTime && row.session_id === session_id && row.workspace === workspace;
}

function holdsWords(detail: TurnDetail, search = ''): boolean {
  const text = search === '' ? '' : textsOf(detail).join('\n').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** The transcript's events about turns. */
export class TurnStore {
  constructor(private readonly database: Database) {}

  /** The session's last turn, unless its end has been recorded. */
  openTurnId(sessionId: string): string | undefined {
    const last = this.database.get<{ kind: string; turn_id: string }>(
      `SELECT detail ->> 'kind' AS kind, detail ->> 'turn_id' AS turn_id FROM transcript_events
       WHERE session_id = ? AND detail ->> 'kind' IN ('prompt', 'turn_end') ORDER BY id DESC LIMIT 1`,
      sessionId,
    );
    return last?.kind === 'prompt' ? last.turn_id : undefined;
  }

  /** Newest first. A page can be short, and there is more for as long as it has a `next`. */
  page(filter: TurnFilter, { before, limit }: Page): { records: TurnRecord[]; next?: number } {
    const ids = this.database.all<{ id: number }>(
      `SELECT id FROM transcript_events INDEXED BY turn_events
       WHERE ${IS_TURN_EVENT} AND id < ? ORDER BY id DESC LIMIT ?`,
      before ?? Number.MAX_SAFE_INTEGER,
      MAX_EXAMINED_ROWS,
    );
    const records: TurnRecord[] = [];
    let chars = 0;
    for (const { id } of ids) {
      if (records.length === limit || chars > MAX_EXAMINED_CHARS) return { records, next: id + 1 };
      const row = this.row(id);
      chars += row.detail.length;
      if (!isSelected(row, filter)) continue;
      const detail = JSON.parse(row.detail) as TurnDetail;
      if (holdsWords(detail, filter.search)) {
        records.push({ ...row, detail, decisions: this.decisionsOn(detail) });
      }
    }
    return { records, next: ids.length === MAX_EXAMINED_ROWS ? ids.at(-1)?.id : undefined };
  }

  replace(id: number, detail: TurnDetail): void {
    const sql = 'UPDATE transcript_events SET detail = ? WHERE id = ?';
    this.database.run(sql, JSON.stringify(detail), id);
  }

  private row(id: number): Row {
    const sql = `SELECT events.id, at, session_id, facts ->> 'name' AS session_name, workspace, owner, detail
                 FROM transcript_events AS events JOIN sessions ON sessions.id = session_id
                 WHERE events.id = ?`;
    return this.database.get<Row>(sql, id) as Row;
  }

  private decisionsOn(detail: TurnDetail): Decision[] {
    if (detail.kind !== 'edit' && detail.kind !== 'lookup') return [];
    const rows = this.database.all<{ facts: string }>(
      `SELECT facts FROM decisions INDEXED BY decisions_by_file_call
       WHERE coalesce(facts ->> '$.action.edit_id', facts ->> '$.action.lookup_id') = ?
         AND execution_id IS NULL ORDER BY id`,
      detail.kind === 'edit' ? detail.edit_id : detail.lookup_id,
    );
    return rows.map(({ facts }) => JSON.parse(facts) as Decision);
  }
}
