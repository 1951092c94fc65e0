import type { OperatorLink } from '@shared/api/operator-api';
import type { TurnRecord } from '@shared/audit/turn-records';
import { turnPages } from '@shared/audit/turn-trail';
import { firstLine } from '@shared/display/first-line';
import { describeTurnEvent } from '@shared/transcript/turn-wording';
import { type FilterOptions, filterOf } from '../history-options';
import { type JsonOption, report, table, timeCell } from '../report';

const COLUMNS: Record<string, (record: TurnRecord) => string> = {
  ID: ({ detail }) => {
    if (detail.kind === 'edit') return detail.edit_id;
    return 'turn_id' in detail ? detail.turn_id : '';
  },
  TIME: ({ at }) => timeCell(at),
  SESSION: ({ session_id }) => session_id,
  WHAT: ({ detail }) => describeTurnEvent(detail).label,
  TEXT: ({ detail }) => firstLine(describeTurnEvent(detail).text),
};

export async function listTurns(
  link: OperatorLink,
  options: FilterOptions & JsonOption & { limit: number },
): Promise<void> {
  const found: TurnRecord[] = [];
  for await (const records of turnPages(link, filterOf(options))) {
    found.push(...records.slice(0, options.limit - found.length));
    if (found.length === options.limit) break;
  }
  report(options, found, (records) => table(records, COLUMNS, 'Nothing of any turn matches.'));
}
