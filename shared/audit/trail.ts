import type { HistoryFilter } from '../api/history';
import type { OperatorLink } from '../api/operator-api';
import { type AuditFormat, auditHeader, auditLine } from './formats';

const PAGE_SIZE = 200;

interface TrailOptions {
  /** Leaves out every other execution. */
  only?: readonly string[];
  onPage?(records: number): void;
}

/** The text of an export, newest first, a page at a time. */
export async function* auditTrail(
  link: Pick<OperatorLink, 'call'>,
  filter: HistoryFilter,
  format: AuditFormat,
  { only, onPage }: TrailOptions = {},
): AsyncGenerator<string> {
  const wanted = only && new Set(only);
  let header = auditHeader(format);
  let before: number | undefined;
  do {
    const page = await link.call('history.audit', { ...filter, before, limit: PAGE_SIZE });
    const records = page.records.filter(({ execution_id }) => wanted?.delete(execution_id) ?? true);
    onPage?.(records.length);
    yield header + records.map((record) => auditLine(record, format)).join('');
    header = '';
    before = page.next;
  } while (before !== undefined && wanted?.size !== 0);
}
