import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../supervisor/testing/scratch';
import { carryOver, overlay } from './overlay';

test("an overlay shows the base's files, keeps its own out of it, and loses no save", () => {
  const { home: base, workspace: top, root, remove } = createScratch();
  onTestFinished(remove);
  const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
  mkdirSync(join(base, 'app'));
  writeFileSync(join(base, 'app', 'theirs'), 'theirs');
  writeFileSync(join(root, 'dotfile'), 'old');
  symlinkSync(join(root, 'dotfile'), join(base, 'app', 'settings'));
  mkdirSync(join(top, 'app', 'extra'), { recursive: true });
  writeFileSync(join(top, 'app', 'extra', 'ours'), 'ours');

  overlay(top, base);
  expect(read(top, 'app', 'theirs')).toBe('theirs');
  writeFileSync(join(top, 'app', 'login'), 'new');
  writeFileSync(join(top, 'app', 'draft'), 'saved');
  renameSync(join(top, 'app', 'draft'), join(top, 'app', 'settings'));
  carryOver(top);
  rmSync(top, { recursive: true });

  expect(readdirSync(join(base, 'app'))).toEqual(['login', 'settings', 'theirs']);
  expect([read(base, 'app', 'login'), read(root, 'dotfile')]).toEqual(['new', 'saved']);
  expect(lstatSync(join(base, 'app', 'settings')).isSymbolicLink()).toBe(true);
});

test('a save is carried over once, and never over a later one', () => {
  const { home: base, workspace: top, remove } = createScratch();
  onTestFinished(remove);
  overlay(top, base);
  for (const name of ['login', 'settings']) writeFileSync(join(top, name), 'earlier');
  utimesSync(join(top, 'settings'), 1, 1);
  writeFileSync(join(base, 'settings'), 'later');

  carryOver(top);
  expect(readFileSync(join(top, 'login'), 'utf8')).toBe('earlier');
  rmSync(join(base, 'login'));
  carryOver(top);

  expect(readdirSync(base)).toEqual(['settings']);
  expect(readFileSync(join(base, 'settings'), 'utf8')).toBe('later');
});
