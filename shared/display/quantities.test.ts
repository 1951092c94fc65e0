import { expect, it } from 'vitest';
import { formatBytes, formatCount, formatDuration } from './quantities';

it.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1536, '1.5 KiB'],
  [88_064, '86 KiB'],
  [1_048_575, '1 MiB'],
])('writes %i bytes as %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));

it.each([
  [14, '14 ms'],
  [1440, '1.4 s'],
  [9999, '9.9 s'],
  [59_999, '59 s'],
  [60_000, '1 min'],
  [68_000, '1 min 8 s'],
  [7_500_000, '2 h 5 min'],
])('writes %i ms as %s', (ms, text) => expect(formatDuration(ms)).toBe(text));

it('counts with the right plural', () => {
  expect([1, 1204].map((count) => formatCount(count, 'line'))).toEqual(['1 line', '1,204 lines']);
});
