import { expect, test } from 'vitest';
import { cachePath } from '../../build/setup/cache';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';
import { npmTool } from '../../build/testing/tools';
import { claude, codex, gemini, opencode } from './testing/real-clients';

test('clients are confined for an ordinary user', { timeout: 1_200_000 }, async () => {
  const packages = [claude, codex, gemini, opencode].map(({ npm }) => npm);
  for (const [name, version] of packages) await npmTool(name, version);
  const files = ['e2e/clients/confined-tools.full.test.ts', 'e2e/clients/confined.test.ts'];
  const downloads = packages.map(([name, version]) => cachePath(`${name}-${version}`));
  const { uid, passedFiles } = await rerunAsOrdinaryUser(files, downloads);
  expect(uid).not.toBe(0);
  expect(passedFiles).toEqual(files);
});
