import { ACTIVITY_PERIOD_MS } from '@shared/api/history';
import type { ActivityBar } from '@shared/api/sessions';
import { ACTIVITY_BARS } from '@shared/api/sessions';
import type { Database } from './database';

interface Row extends ActivityBar {
  session_id: string;
  bar: number;
}

/** The quarter hours say where to start, so the cost does not grow with history. */
const SQL = `SELECT session_id, CAST((created_at - :since) / :periodMs AS INTEGER) AS bar,
    count(*) AS executions, sum(outcome IS 'failure') AS failures
  FROM executions
  WHERE position >= (SELECT min(first_position) FROM all_periods WHERE start > :since - ${ACTIVITY_PERIOD_MS})
    AND created_at >= :since
  GROUP BY session_id, bar`;

/** By session, how many executions began in each of the last periods. */
export function recentActivity(database: Database, now: number): Record<string, ActivityBar[]> {
  const { count, periodMs } = ACTIVITY_BARS;
  const since = now - (now % periodMs) - (count - 1) * periodMs;
  const activity: Record<string, ActivityBar[]> = {};
  for (const { session_id, bar, ...counts } of database.all<Row>(SQL, { since, periodMs })) {
    const bars = activity[session_id] ?? Array(count).fill({ executions: 0, failures: 0 });
    if (bar < count) bars[bar] = counts;
    activity[session_id] = bars;
  }
  return activity;
}
