import { expect, test } from 'vitest';
import { globMatcher } from './glob';

test.each([
  ['*/abc123', true],
  ['**', true],
  ['**/abc123', true],
  ['s1/**/abc123', true],
  ['*/{zzz,a{b,c}c*}', true],
  ['s?/(x|abc123)', true],
  ['s[0-9]/[!x]bc12{1..3}', true],
  ['!*/def456', true],
  ['*', false],
  ['s1?abc123', false],
  ['*/abc12', false],
  ['*/[!a]*', false],
  ['*/{def456,ghi789}', false],
  [`${'{**,**}'.repeat(28)}Z`, false],
])('%s matching s1/abc123 is %s', (glob, expected) => {
  expect(globMatcher(glob)('s1/abc123')).toBe(expected);
});
