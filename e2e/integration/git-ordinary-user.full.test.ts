import { expect, test } from 'vitest';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';

test("git's gate works for an ordinary user", { timeout: 600_000 }, async () => {
  const files = [
    'e2e/integration/git-gate.test.ts',
    'electron/supervisor/features/git-gate/git-gate.test.ts',
  ];
  const { uid, passedFiles } = await rerunAsOrdinaryUser(files);
  expect(uid).not.toBe(0);
  expect(passedFiles).toEqual(files);
});
