import { spawnSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { dropRoot, rerunAsOrdinaryUser } from './ordinary-user';

test('a command behind dropRoot never runs as the root who started it', () => {
  const ownUid = process.getuid!();
  // Whoever runs the tests passes for root here, or dropRoot would have nothing to do.
  const getuid = vi.spyOn(process as { getuid(): number }, 'getuid').mockReturnValue(0);
  const words = dropRoot();
  getuid.mockRestore();
  const { stdout, stderr } = spawnSync('env', [...words, 'id', '-u'], { encoding: 'utf8' });
  // Only a real root may change user. Anyone else must be refused, and run nothing.
  expect(stdout + stderr).toMatch(ownUid === 0 ? /^[1-9]\d*\n$/ : /^setpriv: .*\n$/);
});

test('test files run again for an ordinary user', async () => {
  const { uid, passedFiles } = await rerunAsOrdinaryUser(['build/tasks/tally.test.ts']);
  expect(uid).not.toBe(0);
  expect(passedFiles).toEqual(['build/tasks/tally.test.ts']);
});

test('a rerun that finds no test fails', async () => {
  await expect(rerunAsOrdinaryUser(['absent.test.ts'])).rejects.toThrow('No test files found');
});
