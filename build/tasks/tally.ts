export interface Tally {
  passed: number;
  failed: number;
}

interface VitestReport {
  numPassedTests: number;
  numTotalTests: number;
}

interface PlaywrightReport {
  stats: { expected: number; unexpected: number; flaky: number; skipped: number };
}

/** A test that was skipped has not passed, so it counts as failed. */
export function tallyVitest(json: string): Tally {
  const report = JSON.parse(json) as VitestReport;
  return { passed: report.numPassedTests, failed: report.numTotalTests - report.numPassedTests };
}

export function tallyPlaywright(json: string): Tally {
  const { expected, unexpected, flaky, skipped } = (JSON.parse(json) as PlaywrightReport).stats;
  return { passed: expected, failed: unexpected + flaky + skipped };
}

/** A step can fail with no failed test: a lint error, a file that does not load, a crash. */
export function tallyStep(succeeded: boolean, tests: Tally = { passed: 0, failed: 0 }): Tally {
  return succeeded ? tests : { ...tests, failed: Math.max(tests.failed, 1) };
}

export function sum(tallies: Tally[]): Tally {
  return {
    passed: tallies.reduce((total, { passed }) => total + passed, 0),
    failed: tallies.reduce((total, { failed }) => total + failed, 0),
  };
}
