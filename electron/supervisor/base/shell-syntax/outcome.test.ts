import { beforeAll, expect, test } from 'vitest';
import { expectedOutcome } from './outcome';
import { loadShellParser } from './parser';

beforeAll(loadShellParser);

test.each([
  ['grep needle file', 'no_match'],
  ['LC_ALL=C /usr/bin/grep -r "$WORD" *.c 2>/dev/null', 'no_match'],
  ['rg needle 2>&1;', 'no_match'],
  ['diff a b # compare', 'different'],
  ['test -f a', 'false'],
  ['[ -f a ]', 'false'],
  ['[[ a == b ]]', 'false'],
])('status 1 of %j is an answer', (command, outcome) => {
  expect(expectedOutcome(command, 1)).toBe(outcome);
  expect(expectedOutcome(command, 2)).toBeUndefined();
  expect(expectedOutcome(command, 0)).toBeUndefined();
});

test.each([
  'false',
  'scripts/test unit',
  './bin/test',
  '/work/shop/bin/diff',
  'cd missing && grep a b',
  'make | grep error',
  'grep a b; false',
  '! grep a b',
  'grep a < missing',
  'grep a b > /read-only',
  'grep ${WORD:?} b',
  'grep "a',
  '',
])('status 1 of %j may have another cause', (command) => {
  expect(expectedOutcome(command, 1)).toBeUndefined();
});
