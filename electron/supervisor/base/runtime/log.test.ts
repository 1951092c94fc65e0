import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { log, logFolder, logIfInternal, MAX_LOG_BYTES, openLog } from './log';
import { resolvePlaces } from './places';

let scratch: ReturnType<typeof createScratch>;
let folder: string;
const written = () => readFileSync(join(folder, 'serve.log'), 'utf8');

beforeEach(() => {
  scratch = createScratch();
  const places = resolvePlaces(scratch.env);
  folder = logFolder(places);
  openLog(places, 'serve');
});
afterEach(() => scratch.remove());

test('a bug keeps its stack and its cause without their secrets, and a refusal is left out', () => {
  logIfInternal('A refused call', new WatchdeckError('invalid_input', 'No.'));
  logIfInternal('A call', new Error('API_TOKEN=made-up', { cause: new Error('underneath') }));
  expect(written()).toMatch(/^\S+ \[error\] A call failed\.\n {2}Error: API_TOKEN=\[redacted\]\n/);
  expect(written()).toMatch(/at .*log\.test\.ts.*underneath/s);
  expect(written()).not.toContain('made-up');
});

test('quoted text cannot pass for an entry or move the cursor', () => {
  log.warn('one\n2030-01-01 [error] two\u001b[2J');
  expect(written()).toMatch(/^\S+ \[warn\] +one\n {2}2030-01-01 \[error\] two\ufffd\[2J\n$/);
});

test('a folder that cannot be made is reported, and stops no start', () => {
  const state = join(scratch.root, 'a-file');
  writeFileSync(state, '');
  openLog({ ...resolvePlaces(scratch.env), state }, 'app');
  expect(written()).toMatch(/No log is kept.*ENOTDIR/s);
});

test('the log stays within two private files', () => {
  const line = 'word '.repeat(3000);
  for (let bytes = 0; bytes < 2.5 * MAX_LOG_BYTES; bytes += line.length) log.info(line);
  log.info('the last');
  expect(written()).toMatch(/the last\n$/);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder)).toEqual(['serve.log', 'serve.old.log']);
  for (const name of readdirSync(folder)) {
    const { mode, size } = statSync(join(folder, name));
    expect(mode & 0o777).toBe(0o600);
    expect(size).toBeLessThan(MAX_LOG_BYTES + 2 * line.length);
  }
});
