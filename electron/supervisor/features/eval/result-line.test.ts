import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decodeResult, encodeResult, MarkedStream, newMarker } from './result-line';

it('parts a result from the output around it, however the bytes are split', () => {
  const marker = newMarker();
  const lookalikes = fc.constantFrom('@', '\n', marker.slice(0, -1), marker.slice(0, 5), 'é');
  const output = fc.string({ unit: fc.oneof(lookalikes, fc.constant('x')) });
  const value = fc.string({ unit: 'grapheme' });
  const property = fc.property(
    output,
    value,
    output,
    fc.integer({ min: 1, max: 50 }),
    (before, text, after, size) => {
      const passed: Buffer[] = [];
      const stream = new MarkedStream(marker, (bytes) => passed.push(bytes));
      const result = { kind: 'value', text } as const;
      const bytes = Buffer.from(`${before}${marker}${encodeResult(result)}\n${after}`);
      for (let at = 0; at < bytes.length; at += size) stream.push(bytes.subarray(at, at + size));
      stream.end();
      expect(Buffer.concat(passed).toString()).toBe(before + after);
      expect(decodeResult(stream.line)).toEqual(result);
    },
  );
  fc.assert(property, { seed: 4 });
});
