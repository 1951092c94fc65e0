import { SECOND_MS } from '@shared/display/quantities';
import { messageOf } from '@shared/errors';
import type { TaskFields } from '@shared/task';
import { Cron } from 'croner';
import { parseDuration } from './duration';

/** Gives the first slot after a moment, or undefined where there is none. */
export type Schedule = (after: number) => number | undefined;

type Timing = Pick<TaskFields, 'every' | 'cron' | 'timezone'>;

/** Gives the zone's name in its proper capitals; by default, the machine's. */
export function resolveTimeZone(timeZone?: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Error(`"${timeZone}" is not a time zone. Name one such as Europe/Berlin or UTC`);
  }
}

/** A fixed time that the clocks skip falls due as they jump, and one that they repeat only once. */
export function cronSchedule(pattern: string, timeZone?: string): Schedule {
  const timezone = resolveTimeZone(timeZone);
  let cron: Cron;
  try {
    // The library would read this as a date.
    if (pattern.includes(':')) throw new Error('it has a colon');
    // By default, it takes a list of times such as `0 2,14` for an interval.
    cron = new Cron(pattern.trim(), { timezone, fixedTimeRule: 'no-wildcard' });
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |\.$/g, '');
    throw new Error(`"${pattern}" is not a cron schedule such as "0 9 * * mon-fri" (${cause})`);
  }
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

/** An interval counts elapsed time from `anchor`, whatever the clocks on the wall do. */
export function scheduleOf({ every, cron, timezone }: Timing, anchor: number): Schedule {
  if (cron !== undefined) return cronSchedule(cron, timezone);
  if (every === undefined) return () => undefined;
  const interval = parseDuration(every);
  return (after) => anchor + (Math.floor((after - anchor) / interval) + 1) * interval;
}

/** The same for any two spellings of one interval. */
export function signatureOf({ every, cron, timezone }: Timing): string {
  return every === undefined ? `${cron} ${timezone}` : String(parseDuration(every));
}

export function describeSchedule({ every, cron, timezone }: Timing): string | undefined {
  if (cron === undefined) return every && `Every ${every}`;
  const sentence = new Cron(cron.trim()).describe() ?? cron;
  const words = sentence.replace(/^At every/, 'Every').replace(/\.$/, '');
  return `${words} (${timezone ?? resolveTimeZone()})`;
}

/** The last slot from `first` up to `until`. It looks back from the end, as there may be millions. */
export function lastSlot(schedule: Schedule, first: number, until: number): number {
  let last = first;
  for (let span = SECOND_MS; last === first && until - span > first; span *= 2) {
    const slot = schedule(until - span);
    if (slot !== undefined && slot <= until) last = slot;
  }
  for (let slot = schedule(last); slot !== undefined && slot <= until; slot = schedule(slot)) {
    last = slot;
  }
  return last;
}
