import fc from 'fast-check';
import { expect, it } from 'vitest';
import { EventLines, TRUNCATION_MARKER } from './event-lines';

function linesOf(text: string, chunkBytes = 65_536): string[] {
  const reader = new EventLines();
  const bytes = Buffer.from(text);
  const lines: string[] = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    lines.push(...reader.push(bytes.subarray(at, at + chunkBytes)));
  }
  const last = reader.end();
  return last === undefined ? lines : [...lines, last];
}

it('gives the same lines however the bytes are split', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '🐢') });
  const newline = fc.constantFrom('\n', '\r\n');
  const property = fc.property(
    fc.array(line),
    newline,
    fc.integer({ min: 1, max: 9 }),
    (lines, ending, size) => {
      expect(linesOf(lines.map((text) => text + ending).join(''), size)).toEqual(lines);
    },
  );
  fc.assert(property, { seed: 4 });
});

it('gives what a person would read', () => {
  expect(linesOf('\x1b[31mred\x1b[0m\n10%\r99%\n')).toEqual(['red', '99%']);
});

it('holds little of a vast line, and goes on with the next', () => {
  const lines = linesOf(`${'x'.repeat(10_000_000)}\nnext`);
  expect(lines).toEqual(['x'.repeat(2000) + TRUNCATION_MARKER, 'next']);
});
