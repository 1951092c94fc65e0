import type { HistoryFilter } from '@shared/api/history';
import { MAX_COUNTED } from '@shared/api/history';
import { formatCount } from '@shared/display/quantities';
import type { ReactElement } from 'react';
import { useQuery } from '../../stores/query';
import { useHistoryVersion } from './use-history-version';

/** Counting reads every match, so it follows busy agents only now and then. */
const RECOUNT_MS = 5000;

export function MatchCount({
  host,
  filter,
}: {
  host: string;
  filter: HistoryFilter;
}): ReactElement {
  const version = useHistoryVersion(host, RECOUNT_MS);
  const count = useQuery(host, 'history.count', filter, { version }).data;
  return (
    <span className="muted" role="note" aria-label="Executions found">
      {count !== undefined &&
        `${count >= MAX_COUNTED ? 'At least ' : ''}${formatCount(count, 'execution')}`}
    </span>
  );
}
