import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { findOnPath } from './find-program';

test('passes over a relative folder, a folder of that name and a file that cannot run', () => {
  const { root, remove } = createScratch();
  onTestFinished(remove);
  const [near, nested, plain, good] = ['near', 'nested', 'plain', 'good'].map((name) =>
    join(root, name),
  );
  for (const folder of [near, join(nested, 'tool'), plain, good]) {
    mkdirSync(folder, { recursive: true });
  }
  for (const folder of [near, good]) writeFileSync(join(folder, 'tool'), '', { mode: 0o755 });
  writeFileSync(join(plain, 'tool'), '');
  const PATH = [relative('.', near), nested, plain, good].join(delimiter);
  expect(findOnPath('tool', { PATH })).toBe(join(good, 'tool'));
  expect(findOnPath('other', { PATH })).toBeUndefined();
});
