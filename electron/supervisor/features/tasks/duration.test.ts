import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDuration } from './duration';

const SEEDED = { seed: 10, numRuns: 500 };

test('terms add up, however they are spaced or cased', () => {
  const space = fc.constantFrom('', ' ', '\t');
  const property = fc.property(fc.nat(300), fc.nat(999), space, (days, minutes, gap) => {
    const text = [days, 'D', minutes, 'min', 1, 's', ''].join(gap);
    expect(parseDuration(text)).toBe(days * 86_400_000 + minutes * 60_000 + 1000);
  });
  fc.assert(property, SEEDED);
});

test('any text is a whole number of milliseconds in range, or is refused by name', () => {
  const unit = fc.constantFrom('0', '1', '99', '.', '-', 'e', ' ', 's', 'm', 'h', 'days', 'w', 'é');
  const property = fc.property(fc.string({ unit, maxLength: 5 }), (text) => {
    let ms: number;
    try {
      ms = parseDuration(text);
    } catch (error) {
      return void expect((error as Error).message).toContain(`"${text}" is not`);
    }
    expect(Number.isInteger(ms) && ms >= 1000 && ms <= 366 * 86_400_000).toBe(true);
  });
  fc.assert(property, SEEDED);
});
