import { expect, test } from 'vitest';
import { sum, tallyPlaywright, tallyStep, tallyVitest } from './tally';

test('skipped and flaky tests count as failed', () => {
  const vitest = tallyVitest(JSON.stringify({ numPassedTests: 8, numTotalTests: 10 }));
  const stats = { expected: 3, unexpected: 1, flaky: 1, skipped: 1 };
  expect(sum([vitest, tallyPlaywright(JSON.stringify({ stats }))])).toEqual({
    passed: 11,
    failed: 5,
  });
});

test('a step that fails with no failed test still counts', () => {
  expect(tallyStep(false, { passed: 4, failed: 0 })).toEqual({ passed: 4, failed: 1 });
  expect(tallyStep(false, { passed: 4, failed: 2 })).toEqual({ passed: 4, failed: 2 });
  expect(tallyStep(true)).toEqual({ passed: 0, failed: 0 });
});
