import { createCipheriv } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { KIB, MIB } from '@shared/limits';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { testServices } from '../../testing/services';
import { executionRecord } from '../history/testing/records';
import { BLOCK_BYTES } from './block-gzip';
import { OutputStore } from './output-store';
import { readRows } from './rows';

const NEVER = new AbortController().signal;

function noise(length: number): Buffer {
  return createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
    Buffer.alloc(length),
  );
}

function text(length: number): Buffer {
  return Buffer.from(noise(length).toString('hex').replaceAll('ab', '\n')).subarray(0, length);
}

function stored(bytes: Buffer) {
  const output = new OutputStore(testServices());
  const execution = executionRecord('e', 's', { output_bytes: bytes.length });
  const path = output.rawPath(execution);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  const compress = (signal = NEVER) => output.compress(execution, signal);
  return { output, execution, path, compress, files: () => readdirSync(dirname(path)) };
}

describe('compression', () => {
  test.each([
    ['just under 64 KiB', () => text(64 * KIB - 1), 'e.out'],
    ['64 KiB', () => text(64 * KIB), 'e.out.gz'],
    ['64 MiB', () => Buffer.alloc(64 * MIB), 'e.out.gz'],
    ['just over 64 MiB', () => Buffer.alloc(64 * MIB + 1), 'e.out'],
    ['what would grow', () => noise(MIB), 'e.out'],
  ])('of %s', async (_name, make, file) => {
    const bytes = make();
    const { compress, files, output, execution } = stored(bytes);
    await compress();
    expect(files()).toEqual([file]);
    expect(await output.retainedBytes(execution)).toBe(bytes.length);
    expect(await output.read(execution, bytes.length - 9, 99)).toEqual(bytes.subarray(-9));
  });

  test('gives an ordinary gzip file, and any range of it exactly', async () => {
    const bytes = text(3 * BLOCK_BYTES + 17);
    const { compress, output, execution, path } = stored(bytes);
    await compress();
    expect(gunzipSync(readFileSync(`${path}.gz`)).equals(bytes)).toBe(true);
    const nearEdge = fc
      .tuple(fc.nat(4), fc.nat(20))
      .map(([block, past]) => Math.max(0, block * BLOCK_BYTES + past - 2));
    await fc.assert(
      fc.asyncProperty(nearEdge, nearEdge, async (offset, length) => {
        const read = await output.read(execution, offset, length);
        expect(read.equals(bytes.subarray(offset, offset + length))).toBe(true);
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  test('that fails or is stopped keeps the raw file, and leaves no draft', async () => {
    const bytes = text(MIB);
    const { compress, files, path } = stored(bytes);
    await expect(compress(AbortSignal.abort())).rejects.toThrow();
    expect(files()).toEqual(['e.out']);
    mkdirSync(`${path}.gz`);
    await expect(compress()).rejects.toThrow();
    expect(files()).toEqual(['e.out', 'e.out.gz']);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test('leaves a reader its file', async () => {
    const bytes = text(MIB);
    const { compress, output, execution, files } = stored(bytes);
    const read = await output.withReader(execution, async (reader) => {
      await compress();
      expect(files()).toEqual(['e.out.gz']);
      return reader.read(0, MIB);
    });
    expect(read.equals(bytes)).toBe(true);
  });

  test('leaves a search the path that it was given', async () => {
    const { compress, output, path, files } = stored(text(MIB));
    const search = Promise.withResolvers<void>();
    void output.holdingFiles(() => search.promise);
    const compressed = compress();
    await expect.poll(files).toEqual(['e.out', 'e.out.gz']);
    await stored(text(MIB)).compress();
    expect(existsSync(path)).toBe(true);
    search.resolve();
    await compressed;
    expect(files()).toEqual(['e.out.gz']);
  });

  test('a damaged block is refused by name, and the others can be read', async () => {
    const bytes = text(2 * BLOCK_BYTES);
    const { compress, output, execution, path } = stored(bytes);
    await compress();
    writeFileSync(`${path}.gz`, readFileSync(`${path}.gz`).fill(0, 1000, 1010));
    await expect(output.read(execution, 0, 10)).rejects.toThrow(`${path}.gz is damaged`);
    expect(await output.read(execution, BLOCK_BYTES, 9)).toEqual(
      bytes.subarray(BLOCK_BYTES, BLOCK_BYTES + 9),
    );
  });
});

test('rows are the same from every place, and add up to the whole output', async () => {
  const line = fc
    .tuple(
      fc.constantFrom('x', '🐢', 'é\x1b[31m', '42%\r'),
      fc.oneof(fc.nat(3), fc.nat(3000), fc.constant(70_000)),
    )
    .map(([unit, count]) => unit.repeat(count));
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { minLength: 2, maxLength: 12 }),
      fc.nat(),
      async (lines, pick) => {
        const whole = lines.join('\n');
        const { output, execution, compress } = stored(Buffer.from(whole));
        await compress();
        await output.withReader(execution, async (reader, index) => {
          const { rows: all, end } = await readRows(reader, index, { offset: 0 }, 100_000);
          const joined = all
            .map((row, at) => (at === 0 || row.continues ? '' : '\n') + row.text)
            .join('');
          expect(joined).toBe(whole.replace(/\n$/, ''));
          expect(end).toBe(reader.size);
          expect(all.filter((row) => Buffer.byteLength(row.text) > 2 * KIB)).toEqual([]);

          const at = pick % all.length;
          const around = await readRows(reader, index, { offset: all[at].offset }, 3);
          expect(around.rows).toEqual(all.slice(Math.max(0, at - 3), at + 4));
          const byLine = await readRows(reader, index, { line: all[at].line }, 0);
          expect(byLine.rows).toEqual([all.find((row) => row.line === all[at].line)]);
        });
      },
    ),
    { seed: 7, numRuns: 30 },
  );
});

test('a progress bar is cut between its drawings', async () => {
  const { output, execution } = stored(Buffer.from('Receiving objects: 42%\r'.repeat(200)));
  const { rows } = await output.withReader(execution, (reader, index) =>
    readRows(reader, index, { offset: 0 }, 100),
  );
  expect(rows).toHaveLength(5);
  for (const row of rows) expect(row.text).toMatch(/^(Receiving objects: 42%\r)+$/);
});
