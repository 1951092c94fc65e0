import { expect, test } from 'vitest';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';

test('results stay true through faults for an ordinary user', { timeout: 600_000 }, async () => {
  const files = [
    'e2e/integration/faults.test.ts',
    'electron/supervisor/features/changes/changes.test.ts',
    'electron/tools/new-paths.test.ts',
    'electron/tools/true-results.test.ts',
  ];
  const { uid, passedFiles } = await rerunAsOrdinaryUser(files);
  expect(uid).not.toBe(0);
  expect(passedFiles).toEqual(files);
});
