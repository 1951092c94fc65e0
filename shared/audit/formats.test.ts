import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvCell } from './formats';

test.each([
  '=SUM(A1:A9)',
  '+1+1',
  '-2+3',
  '@SUM(1)',
  '  =1',
  '\t=1',
  '\n=1',
  '＝1',
  '1e5',
  '2030-01-01',
  '.5',
  'true',
  "'quoted'",
])('a spreadsheet keeps %j as text', (text) => {
  expect(csvCell(text)).toBe(`"'${text}"`);
});

test('other cells are quoted, with what is hidden shown', () => {
  expect(csvCell('./run "a",=b\nnext')).toBe('"./run ""a"",=b\nnext"');
  expect(csvCell('\r=1\u001b[2J\u202e')).toBe('"‹CR›=1‹ESC›[2J‹U+202E›"');
  expect([csvCell(-1), csvCell(undefined), csvCell(false)]).toEqual(['-1', '', 'false']);
});

test('any text is one quoted cell, which starts no formula', () => {
  const unit = fc.oneof(fc.constantFrom(...'"=+-@, \t\r\n'), fc.string({ unit: 'binary' }));
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(csvCell(text)).toMatch(/^"(?!\s*[=+@-])(?:[^"\r]|"")*"$/);
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});
