import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';

const SANDBOX_TESTS = 'electron/supervisor/engine/sandbox/linux';

test('launching and confinement work for an ordinary user', { timeout: 300_000 }, async () => {
  const files = readdirSync(SANDBOX_TESTS)
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${SANDBOX_TESTS}/${name}`);
  files.push('electron/supervisor/base/process/launch.test.ts');
  files.push('electron/supervisor/engine/sandbox/caches/views.test.ts');
  files.push('electron/supervisor/engine/permissions/protected-reads.test.ts');
  files.push('electron/supervisor/features/protected-changes/protected-changes.test.ts');
  const { uid, passedFiles } = await rerunAsOrdinaryUser(files);
  expect(uid).not.toBe(0);
  expect(passedFiles).toEqual(files.sort());
});
