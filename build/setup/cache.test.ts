import { readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createScratch, type Scratch } from '../../electron/supervisor/testing/scratch';
import { cached } from './cache';

let scratch: Scratch;
beforeEach(() => {
  scratch = createScratch();
  vi.stubEnv('WATCHDECK_SETUP_CACHE', scratch.workspace);
});
afterEach(() => {
  vi.unstubAllEnvs();
  scratch.remove();
});

const writing = (text: string) => async (folder: string) => writeFileSync(join(folder, 'f'), text);
const contentOf = (entry: string) => readFileSync(join(entry, 'f'), 'utf8');

test('an entry is filled once', async () => {
  await cached('@scope/tool-1.0', writing('first'));
  expect(contentOf(await cached('@scope/tool-1.0', writing('second')))).toBe('first');
});

test('callers that race get one entry, and leave no spare copy', async () => {
  const entries = await Promise.all(['a', 'b', 'c'].map((text) => cached('tool', writing(text))));
  expect(new Set(entries.map(contentOf)).size).toBe(1);
  expect(readdirSync(scratch.workspace)).toHaveLength(2);
});

test('a failed download leaves nothing', async () => {
  await expect(cached('tool', () => Promise.reject(new Error('cut off')))).rejects.toThrow(
    'cut off',
  );
  expect(readdirSync(scratch.workspace)).toEqual([]);
});

test('an entry whose folder was deleted is filled again', async () => {
  rmSync(realpathSync(await cached('tool', writing('first'))), { recursive: true });
  expect(contentOf(await cached('tool', writing('second')))).toBe('second');
});
