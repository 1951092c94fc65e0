import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { dropRoot, rerunAsOrdinaryUser } from './ordinary-user';

test('a command behind dropRoot is not root', () => {
  const uid = execFileSync('env', [...dropRoot(), 'id', '-u'], { encoding: 'utf8' });
  expect(Number(uid)).toBeGreaterThan(0);
});

test('test files run again for an ordinary user', async () => {
  const { passed, failed } = await rerunAsOrdinaryUser(['build/tasks/tally.test.ts']);
  expect(passed).toBeGreaterThan(0);
  expect(failed).toBe(0);
});

test('a rerun that finds no test fails', async () => {
  await expect(rerunAsOrdinaryUser(['absent.test.ts'])).rejects.toThrow('No test files found');
});
