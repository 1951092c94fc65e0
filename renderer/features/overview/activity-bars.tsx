import type { ActivityBar } from '@shared/api/sessions';
import { ACTIVITY_BARS } from '@shared/api/sessions';
import { formatCount } from '@shared/display/quantities';
import { type ReactElement, useEffect } from 'react';
import { create } from 'zustand';
import type { SessionRef } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { useAge } from '../../ui/age';
import { useHistoryVersion } from '../history/use-history-version';
import styles from './overview.module.css';

/** Bars of a minute need no closer following, however busy the agents are. */
const REFRESH_MS = 3000;
const QUIET: ActivityBar[] = Array(ACTIVITY_BARS.count).fill({ executions: 0, failures: 0 });

/** By host, and then by session. */
const useActivity = create<Record<string, Record<string, ActivityBar[]>>>(() => ({}));

/** Keeps a host's recent activity current, with one query for all its tiles. */
export function FollowActivity({ host }: { host: string }): null {
  const changes = useHistoryVersion(host, REFRESH_MS);
  const period = Math.floor(useAge(0) / ACTIVITY_BARS.periodMs);
  const { data } = useQuery(host, 'sessions.activity', {}, { version: `${changes} ${period}` });
  useEffect(() => {
    if (data) useActivity.setState({ [host]: data });
  }, [host, data]);
  return null;
}

export function ActivityBars({ host, sessionId }: SessionRef): ReactElement {
  const bars = useActivity((activity) => activity[host]?.[sessionId] ?? QUIET);
  const highest = Math.max(4, ...bars.map(({ executions }) => executions));
  const total = (field: keyof ActivityBar): number =>
    bars.reduce((sum, bar) => sum + bar[field], 0);
  const label = `${formatCount(total('executions'), 'command')} in the last ${bars.length} minutes, ${total('failures')} failed`;
  return (
    <span className={styles.bars} role="img" aria-label={label} title={label}>
      {bars.map(({ executions, failures }, index) => (
        <span
          key={index}
          data-failed={failures > 0}
          style={{ height: `${(100 * executions) / highest}%` }}
        />
      ))}
    </span>
  );
}
