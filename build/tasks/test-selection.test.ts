import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selectTests } from './test-selection.mjs';

test('each pattern for macOS names test files, and none of them starts bubblewrap or reads /proc', () => {
  for (const pattern of selectTests('darwin').include) {
    const files = globSync(pattern).filter((file) => !file.includes('test-selection'));
    expect(files, pattern).not.toEqual([]);
    for (const file of files) {
      expect(readFileSync(file, 'utf8'), file).not.toMatch(/\/proc\/|testing\/(rig|deck)'/);
    }
  }
});
