import type { HistoryFilter } from '../api/history';
import type { OperatorLink } from '../api/operator-api';
import { type AuditFormat, auditHeader, auditLine } from './formats';

const PAGE_SIZE = 200;

/** The text of an export, newest first, a page at a time. */
export async function* auditTrail(
  link: Pick<OperatorLink, 'call'>,
  filter: HistoryFilter,
  format: AuditFormat,
): AsyncGenerator<string> {
  let header = auditHeader(format);
  let before: number | undefined;
  do {
    const page = await link.call('history.audit', { ...filter, before, limit: PAGE_SIZE });
    yield header + page.records.map((record) => auditLine(record, format)).join('');
    header = '';
    before = page.next;
  } while (before !== undefined);
}
