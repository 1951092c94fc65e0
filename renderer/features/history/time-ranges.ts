import { DAY_MS, formatClock, HOUR_MS } from '@shared/display/quantities';

export interface TimeRange {
  label: string;
  since?: number;
  until?: number;
}

/** The label of the range whose days the operator picks. */
export const CHOSEN_DATES = 'Between dates…';

const NAMED_DAYS = 7;
const dayName = new Intl.DateTimeFormat('en-US', {
  weekday: 'long',
  month: 'short',
  day: 'numeric',
});

/** Local midnight, `days` from the day that holds `at`. Not every day has 24 hours. */
export function startOfDay(at: number, days = 0): number {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

export function dayRange(at: number, now: number): Required<TimeRange> {
  const since = startOfDay(at);
  const nearby = { [startOfDay(now)]: 'Today', [startOfDay(now, -1)]: 'Yesterday' };
  return { label: nearby[since] ?? dayName.format(since), since, until: startOfDay(at, 1) };
}

export function hourRange(since: number, now: number): Required<TimeRange> {
  const until = since + HOUR_MS;
  const label = `${dayRange(since, now).label}, ${formatClock(since)} to ${formatClock(until)}`;
  return { label, since, until };
}

/** The last week by the names of its days, which is how people remember. */
export function offeredRanges(now: number): TimeRange[] {
  return [
    { label: 'Last hour', since: now - HOUR_MS },
    ...Array.from({ length: NAMED_DAYS }, (_, ago) => dayRange(startOfDay(now, -ago), now)),
    { label: 'Last 7 days', since: now - 7 * DAY_MS },
    { label: 'Last 30 days', since: now - 30 * DAY_MS },
    { label: CHOSEN_DATES, since: startOfDay(now, -NAMED_DAYS) },
  ];
}
