import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { findCircle } from './folder-circles';

function circleAmong(files: Record<string, string>) {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  for (const [file, source] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch.workspace, file)), { recursive: true });
    writeFileSync(join(scratch.workspace, file), source);
  }
  return findCircle(scratch.workspace);
}

const downward = {
  'a/one.ts': "import { b } from '../b/deep/two';",
  'b/deep/two.ts': "import { c } from '../../c/three';\nimport { own } from '../own';",
  'c/three.ts': "import { base } from '../../a/outside';",
};

test('imports that run one way make no circle, whatever the tests import', () => {
  const upward = "import { a } from '../a/one';";
  expect(circleAmong({ ...downward, 'c/three.test.ts': upward })).toBeUndefined();
});

test('a circle through three folders and different files is found, by a type alone', () => {
  expect(circleAmong({ ...downward, 'c/four.tsx': "import type { A } from '../a/five';" })).toEqual(
    ['a/one.ts imports b', 'b/deep/two.ts imports c', 'c/four.tsx imports a'],
  );
});
