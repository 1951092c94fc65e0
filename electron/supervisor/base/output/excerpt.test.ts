import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt } from './excerpt';
import { OutputTotals } from './line-count';
import { plainText } from './plain-text';

const SEEDED = { seed: 7, numRuns: 300 };

const rangeOf = (bytes: Buffer, start: number, end: number, growing: boolean) => ({
  read: (offset: number, length: number) => bytes.subarray(offset, offset + length),
  start,
  end,
  growing,
});

test('text that is polled at any cuts adds up to itself', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.array(fc.nat(9)), (text, steps) => {
      const bytes = Buffer.from(`\x1b[1;31m${text}\x1b[0m`);
      let [read, written, joined] = [0, 0, ''];
      for (const step of steps) {
        written = Math.min(bytes.length, written + step);
        const seen = excerpt(rangeOf(bytes, read, written, true), 1000);
        [read, joined] = [seen.end, joined + seen.text];
      }
      expect(joined + excerpt(rangeOf(bytes, read, bytes.length, false), 1000).text).toBe(text);
    }),
    SEEDED,
  );
});

test('any bytes give well-formed text within the bound', () => {
  const noise = fc.array(fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('\x1b[9C\rABK\n'))), {
    maxLength: 3000,
    size: 'max',
  });
  fc.assert(
    fc.property(noise, fc.integer({ min: 100, max: 2000 }), (values, maxBytes) => {
      const { text } = excerpt(rangeOf(Buffer.from(values), 0, values.length, false), maxBytes);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxBytes);
      expect(text.isWellFormed()).toBe(true);
      expect(text).not.toContain('\x1b');
    }),
    SEEDED,
  );
});

test('lines are counted as a reader would count them', () => {
  const chunk = fc.uint8Array({ min: 9, max: 11, maxLength: 40 });
  fc.assert(
    fc.property(fc.array(fc.oneof(chunk, fc.uint8Array())), (chunks) => {
      const totals = new OutputTotals();
      for (const bytes of chunks) totals.add(bytes);
      const lines = Buffer.concat(chunks).toString('latin1').split('\n');
      expect(totals.lines).toBe(lines.at(-1) === '' ? lines.length - 1 : lines.length);
    }),
    SEEDED,
  );
});

test.each([
  ['a\r\nb\r\n', 'a\r\nb\r\n'],
  ['long line\rshort\x1b[K', 'short'],
  ['abc\b\bX', 'aXc'],
  ['\x1b]8;;file:///x\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['\x1b]0;title\x07text', 'text'],
  ['one\ntwo\n\x1b[2F\x1b[Jthree', 'three'],
])('%j reads as %j', (raw, plain) => {
  expect(plainText(raw)).toBe(plain);
});

test('moves that cost too much to follow give a line for each drawing', () => {
  const bytes = Buffer.from('x'.repeat(200_000) + '\ry'.repeat(100_000));
  const read = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  const { text } = excerpt({ read, start: 0, end: bytes.length, growing: false }, 500_000);
  expect(text === 'x'.repeat(200_000) + '\ny'.repeat(100_000)).toBe(true);
});
