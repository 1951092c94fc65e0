import type { HistoryFilter, TurnFilter } from '../api/history';
import type { OperatorLink } from '../api/operator-api';
import { describeTurnEvent, textsOf } from '../transcript/turn-wording';
import { type AuditFormat, csvCell, csvHeader, describeDecision, jsonLine } from './formats';
import { masked } from './record';
import type { TurnRecord } from './turn-records';

const PAGE_SIZE = 200;

const COLUMNS: Record<string, (record: TurnRecord) => string> = {
  session_id: (record) => record.session_id,
  session_name: (record) => record.session_name,
  workspace: (record) => record.workspace,
  owner: (record) => record.owner,
  kind: ({ detail }) => detail.kind,
  what: ({ detail }) => describeTurnEvent(detail).label,
  text: ({ detail }) => textsOf(detail).join('\n'),
  decisions: (record) => record.decisions.map(describeDecision).join('\n'),
};

/** Outcomes and boundaries belong to executions. */
export function turnFilterOf(filter: HistoryFilter): TurnFilter {
  const { session_id, workspace, since, until, search } = filter;
  return { session_id, workspace, since, until, search };
}

/** Every match, newest first, a page at a time. */
export async function* turnPages(
  link: Pick<OperatorLink, 'call'>,
  filter: HistoryFilter,
): AsyncGenerator<TurnRecord[]> {
  let before: number | undefined;
  do {
    const request = { ...turnFilterOf(filter), before, limit: PAGE_SIZE };
    const page = await link.call('history.turns', request);
    yield page.records;
    before = page.next;
  } while (before !== undefined);
}

function lineOf(record: TurnRecord, format: AuditFormat): string {
  if (format === 'jsonl') return jsonLine(record);
  const cells = Object.values(COLUMNS).map((read) => csvCell(read(record)));
  return `${[new Date(record.at).toISOString(), ...cells].join(',')}\r\n`;
}

/** The text of an export of turns, with recognizable secrets masked. */
export async function* turnTrail(
  link: Pick<OperatorLink, 'call'>,
  filter: HistoryFilter,
  format: AuditFormat,
  { onPage }: { onPage?(records: number): void } = {},
): AsyncGenerator<string> {
  if (format === 'csv') yield csvHeader(['at', ...Object.keys(COLUMNS)]);
  for await (const records of turnPages(link, filter)) {
    onPage?.(records.length);
    yield records.map((record) => lineOf(masked(record) as TurnRecord, format)).join('');
  }
}
