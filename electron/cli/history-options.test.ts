import { InvalidArgumentError } from 'commander';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseMoment } from './history-options';

const SEEDED = { seed: 10, numRuns: 500 };
const twoDigits = (value: number) => String(value).padStart(2, '0');

test('a date is that local moment if the calendar has it, and is refused if not', () => {
  const property = fc.property(fc.nat(14), fc.nat(33), fc.nat(59), (month, day, minute) => {
    const text = `2030-${twoDigits(month)}-${twoDigits(day)} 14:${twoDigits(minute)}`;
    const date = new Date(2030, month - 1, day, 14, minute);
    const exists = date.getMonth() === month - 1 && date.getDate() === day;
    if (exists) expect(parseMoment(text)).toBe(date.getTime());
    else expect(() => parseMoment(text)).toThrow(InvalidArgumentError);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['today', 7],
  ['yesterday', 6],
  ['thursday', 7],
  ['Tuesday', 5],
  ['friday', 1],
  ['2030-03-02 0:00', 2],
])('on Thursday 7 March, %s is the start of day %i', (text, day) => {
  vi.setSystemTime(new Date(2030, 2, 7, 15));
  onTestFinished(() => void vi.useRealTimers());
  expect(parseMoment(text)).toBe(new Date(2030, 2, day).getTime());
});

test('any text is a moment, or is refused with the forms to use', () => {
  const unit = fc.constantFrom('2030-03-09', '0000-00-00', '7', '14', ':', ' ', 'T', 'Z', 'd', '-');
  const property = fc.property(fc.string({ unit, maxLength: 6 }), (text) => {
    let moment: number;
    try {
      moment = parseMoment(text);
    } catch (error) {
      return void expect(error).toBeInstanceOf(InvalidArgumentError);
    }
    expect(Number.isSafeInteger(moment)).toBe(true);
  });
  fc.assert(property, SEEDED);
});
