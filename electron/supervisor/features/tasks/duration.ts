import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@shared/display/quantities';

const UNITS: readonly [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, SECOND_MS],
  [/^(m|mins?|minutes?)$/, MINUTE_MS],
  [/^(h|hrs?|hours?)$/, HOUR_MS],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|weeks?)$/, 7 * DAY_MS],
];
const TERM = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/gy;
const MAX_DURATION_MS = 366 * DAY_MS;

/** Reads `90s`, `15 min` or `1h30m` as milliseconds. A bare number could be any unit. */
export function parseDuration(text: string): number {
  const words = text.trim().toLowerCase();
  const terms = [...words.matchAll(TERM)];
  let total = 0;
  for (const [, amount, unit = ''] of terms) {
    total += Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
  }
  if (Number.isNaN(total) || terms.map(([term]) => term).join('') !== words) {
    throw new Error(`"${text}" is not a length of time. Write it as 90s, 15m, 1h30m or 2d`);
  }
  if (total < SECOND_MS || total > MAX_DURATION_MS) {
    throw new Error(`"${text}" is not between 1s and 366d`);
  }
  return Math.round(total);
}
