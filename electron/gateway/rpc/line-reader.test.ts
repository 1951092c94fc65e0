import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFrames } from './line-reader';

const MAX_BYTES = 1000;

async function read(bytes: Buffer, chunkBytes: number) {
  const input = new PassThrough();
  const seen = [];
  readFrames(input, MAX_BYTES, {
    message: (message) => seen.push(message),
    refused: ({ id, error }) => seen.push({ refused: error.code, id }),
  });
  for (let start = 0; start < bytes.length; start += chunkBytes) {
    input.write(bytes.subarray(start, start + chunkBytes));
  }
  await new Promise((resolve) => input.end().on('end', resolve));
  return seen;
}

test('good frames arrive whole and in order, however bad ones and cuts fall between them', async () => {
  const good = fc.string({ unit: 'grapheme' }).map((text) => [JSON.stringify({ text }), { text }]);
  const broken = fc.string().map((text) => [`{"id":3,${text}:`, { refused: -32700, id: 3 }]);
  const oversized = fc
    .nat(3000)
    .map((extra) => [
      JSON.stringify({ params: 'x'.repeat(MAX_BYTES + extra), id: 'last' }),
      { refused: -32600, id: 'last' },
    ]);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(good, broken, oversized)),
      fc.integer({ min: 1, max: 5000 }),
      async (frames, chunkBytes) => {
        const stream = Buffer.from(frames.map(([line]) => `${line}\n`).join(''));
        expect(await read(stream, chunkBytes)).toEqual(frames.map(([, expected]) => expected));
      },
    ),
    { seed: 11, numRuns: 200 },
  );
});

test('a frame of exactly the limit is read, and one byte more is refused', async () => {
  const frame = (bytes: number) => Buffer.from(`${'{"id":1}'.padEnd(bytes)}\n`);
  expect(await read(frame(MAX_BYTES), 64)).toEqual([{ id: 1 }]);
  expect(await read(frame(MAX_BYTES + 1), 64)).toEqual([{ refused: -32600, id: 1 }]);
});
