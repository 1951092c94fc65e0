import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runVisibly, say } from '../setup/programs';
import { lint, typecheck } from './checks';
import { asNode, setUpAndBuild, withDisplay } from './environment';
import { sum, type Tally, tallyPlaywright, tallyStep, tallyVitest } from './tally';
import { selectTests } from './test-selection.mjs';

type Step = [name: string, run: () => Promise<Tally>];

/** Runs a test runner that writes a JSON report to the file that it is given. */
async function runReporting(
  run: (report: string) => Promise<boolean>,
  tally: (json: string) => Tally,
): Promise<Tally> {
  const folder = mkdtempSync(join(tmpdir(), 'watchdeck-report-'));
  const report = join(folder, 'report.json');
  try {
    const succeeded = await run(report);
    if (!existsSync(report)) return tallyStep(false);
    return tallyStep(succeeded, tally(readFileSync(report, 'utf8')));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Tests run on Electron's Node, which is the one that ships. */
function vitest(electron: string, filters: string[]): Promise<Tally> {
  return runReporting((report) => {
    const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
    const args = ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...filters];
    return runVisibly(withDisplay([electron, ...args]), { env: asNode() });
  }, tallyVitest);
}

function playwright(filters: string[]): Promise<Tally> {
  return runReporting((report) => {
    const args = ['node_modules/@playwright/test/cli.js', 'test', '--reporter=list,json'];
    return runVisibly([process.execPath, ...args, ...filters], {
      env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_NAME: report },
    });
  }, tallyPlaywright);
}

function chooseSteps(electron: string, filters: string[]): Step[] {
  const vitestStep: Step = ['unit and integration tests', () => vitest(electron, filters)];
  const playwrightStep: Step = ['window tests', () => playwright(filters)];
  if (filters.length > 0) {
    return [filters.some((filter) => filter.includes('e2e/window')) ? playwrightStep : vitestStep];
  }
  return [
    ['lint', async () => tallyStep(await lint())],
    ['type check', async () => tallyStep(await typecheck())],
    vitestStep,
    ...(selectTests(process.platform).hasWindowTests ? [playwrightStep] : []),
  ];
}

/** Runs every check, or only the tests under the given paths. A failed step stops no other. */
export async function test(filters: string[]): Promise<boolean> {
  const electron = await setUpAndBuild(['test']);
  const tallies: Tally[] = [];
  const failedSteps: string[] = [];
  for (const [name, run] of chooseSteps(electron.binary, filters)) {
    say(name);
    const tally = await run();
    tallies.push(tally);
    if (tally.failed > 0) failedSteps.push(name);
  }
  if (failedSteps.length > 0) say(`failed: ${failedSteps.join(', ')}`);
  const { passed, failed } = sum(tallies);
  console.log(`${passed} passed, ${failed} failed`);
  return failed === 0;
}
