import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostIncludes, normalizeHost } from './hosts';

const PIECES = [
  'a',
  'B',
  'é',
  '。',
  '.',
  '*.',
  '.com',
  '0x7f',
  '1',
  ':',
  ':080',
  '[::1]',
  '/',
  '@',
];
const ONE_SPELLING = /^(\*\.)?([a-z\d_.-]+|\[[\da-f:]+\])(:[1-9]\d*)?$/;

test('any text is refused, or has one plain spelling that covers itself', () => {
  const entries = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 5 });
  const property = fc.property(entries, (entry) => {
    let host: string;
    try {
      host = normalizeHost(entry);
    } catch (error) {
      return void expect(error).toMatchObject({ code: 'invalid_grant' });
    }
    expect(host).toMatch(ONE_SPELLING);
    expect(normalizeHost(host)).toBe(host);
    expect(hostIncludes(host, host)).toBe(true);
  });
  fc.assert(property, { seed: 10, numRuns: 2000 });
});
