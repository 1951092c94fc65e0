import type { Period } from '@shared/api/history';
import { formatClock, formatCount, HOUR_MS } from '@shared/display/quantities';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { useQuery } from '../../stores/query';
import { IconButton } from '../../ui/button';
import styles from './activity-chart.module.css';
import { chooseTime, useHistoryView } from './history-view';
import { dayRange, hourRange, startOfDay } from './time-ranges';

const LABELLED_EVERY_HOURS = 6;

function total(periods: Period[], start: number, end: number): Period {
  const within = periods.filter((period) => period.start >= start && period.start < end);
  return {
    start,
    executions: within.reduce((sum, period) => sum + period.executions, 0),
    failures: within.reduce((sum, period) => sum + period.failures, 0),
  };
}

function describe({ executions, failures }: Period): string {
  const count = formatCount(executions, 'execution');
  return failures === 0 ? count : `${count}, ${failures.toLocaleString('en-US')} failed`;
}

/** One day of all sessions, an hour a bar. A bar or an arrow sets the time filter. */
export function ActivityChart({ host, version }: { host: string; version: number }): ReactElement {
  const time = useHistoryView((view) => view.time);
  const now = Date.now();
  const day = dayRange(time?.until === undefined ? now : (time.since ?? time.until - 1), now);
  const { since, until } = day;
  const periods = useQuery(host, 'history.activity', { since, until }, { version }).data ?? [];
  const hours = Array.from({ length: Math.ceil((until - since) / HOUR_MS) }, (_, index) =>
    total(periods, since + index * HOUR_MS, since + (index + 1) * HOUR_MS),
  );
  const peak = Math.max(1, ...hours.map((hour) => hour.executions));
  const stepDay = (days: number): void => chooseTime(dayRange(startOfDay(since, days), now));

  return (
    <section className={styles.chart} aria-label="Activity">
      <div className={styles.day}>
        <div>
          <strong>{day.label}</strong>
          <IconButton icon={ChevronLeft} label="Previous day" onClick={() => stepDay(-1)} />
          <IconButton
            icon={ChevronRight}
            label="Next day"
            disabled={until > now}
            onClick={() => stepDay(1)}
          />
        </div>
        <p className="muted">{describe(total(periods, since, until))}</p>
      </div>
      <div className={styles.hours}>
        {hours.map((hour, index) => {
          const range = hourRange(hour.start, now);
          const isChosen = time?.since === range.since && time.until === range.until;
          const label = `${range.label}: ${describe(hour)}`;
          return (
            <button
              key={hour.start}
              type="button"
              className={styles.hour}
              aria-label={label}
              aria-pressed={isChosen}
              title={label}
              disabled={hour.executions === 0}
              data-tick={index % LABELLED_EVERY_HOURS === 0 ? formatClock(hour.start) : undefined}
              onClick={() => chooseTime(isChosen ? day : range)}
            >
              <span className={styles.bar} style={{ height: `${(100 * hour.executions) / peak}%` }}>
                <span style={{ height: `${(100 * hour.failures) / (hour.executions || 1)}%` }} />
              </span>
            </button>
          );
        })}
      </div>
    </section>
  );
}
