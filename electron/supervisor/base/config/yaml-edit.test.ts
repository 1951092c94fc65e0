import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { configSchema } from './schema';
import { editYaml } from './yaml-edit';

function fileWith(text: string) {
  const { root, remove } = createScratch();
  onTestFinished(remove);
  const path = join(root, 'config.yml');
  writeFileSync(path, text);
  return path;
}

test('an edit goes through a link, and keeps comments and CRLF', () => {
  const path = fileWith('\ufeff# Mine\r\nmode: edits # for now\r\n');
  symlinkSync(path, `${path}.link`);
  editYaml(`${path}.link`, configSchema, (document) => document.set('mode', 'ask'));
  expect(readFileSync(path, 'utf8')).toBe('# Mine\r\nmode: ask # for now\r\n');
  expect(lstatSync(`${path}.link`).isSymbolicLink()).toBe(true);
});

test.each([
  ['is invalid', 'mode: [\n', 'ask'],
  ['would become invalid', 'mode: edits\n', 'never'],
])('a file that %s is left as it is', (_name, text, mode) => {
  const path = fileWith(text);
  const edit = () => editYaml(path, configSchema, (document) => document.set('mode', mode));
  expect(edit).toThrow(/line \d.*Nothing was changed/s);
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('what a person saves during an edit is not overwritten', () => {
  const path = fileWith('mode: edits\n');
  const edit = () => editYaml(path, configSchema, () => writeFileSync(path, 'mode: ask\n'));
  expect(edit).toThrow('saved meanwhile');
  expect(readFileSync(path, 'utf8')).toBe('mode: ask\n');
});
