import { expect, test } from 'vitest';
import { soak } from './soak';

test('a small soak loses, doubles and leaks nothing', { timeout: 240_000 }, async () => {
  await expect(
    soak({ sessions: 2, hosted: 1, rounds: 2, commandsPerRound: 25 }),
  ).resolves.toMatchObject({
    commands: 100,
  });
});
