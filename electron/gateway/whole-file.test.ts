import { execFileSync } from 'node:child_process';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { beforeEach, expect, test } from 'vitest';
import { createScratch } from '../supervisor/testing/scratch';
import { writeWholeFile } from './whole-file';

let folder: string;
const at = (name: string) => join(folder, name);
const save = (name: string) => writeWholeFile(at(name), Readable.from(['new']), 0o600);

beforeEach(() => {
  const scratch = createScratch();
  folder = scratch.workspace;
  writeFileSync(at('file'), 'old');
  return scratch.remove;
});

test('a file is replaced, and no draft stays', async () => {
  await save('file');
  expect(readFileSync(at('file'), 'utf8')).toBe('new');
  expect(lstatSync(at('file')).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['file']);
});

test('a failure halfway keeps the old file', async () => {
  async function* failing() {
    yield 'half';
    throw new Error('The link dropped.');
  }
  await expect(writeWholeFile(at('file'), failing())).rejects.toThrow('The link dropped.');
  expect(readFileSync(at('file'), 'utf8')).toBe('old');
  expect(readdirSync(folder)).toEqual(['file']);
});

test.each(['pipe', 'link'])('a pipe, named as %s, is written into and stays', async (name) => {
  execFileSync('mkfifo', [at('pipe')]);
  symlinkSync('pipe', at('link'));
  const [received] = await Promise.all([readFile(at('pipe'), 'utf8'), save(name)]);
  expect(received).toBe('new');
  expect(lstatSync(at('pipe')).isFIFO()).toBe(true);
  expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);
});

test.each(['file', 'missing'])('a link to %s is neither followed nor replaced', async (target) => {
  symlinkSync(target, at('link'));
  await expect(save('link')).rejects.toThrow(`It is a link to ${target}.`);
  expect(lstatSync(at('link')).isSymbolicLink()).toBe(true);
  expect(readFileSync(at('file'), 'utf8')).toBe('old');
  expect(readdirSync(folder).sort()).toEqual(['file', 'link']);
});

test('a folder is refused', async () => {
  mkdirSync(at('folder'));
  await expect(save('folder')).rejects.toThrow('It is not a file.');
});
