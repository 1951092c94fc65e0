import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { isRoot } from '../../build/setup/programs';
import { rerunAsOrdinaryUser } from '../../build/testing/ordinary-user';
import { npmTool } from '../../build/testing/tools';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { compare } from './testing/comparison';

const SLOW = { timeout: 600_000 };

/** The Chromium is the one in Electron, which needs a main script and no display. */
function launcher(puppeteer: string): string {
  return `require('${puppeteer}').launch({
    executablePath: '${process.execPath}', headless: false, waitForInitialPage: false,
    args: ['--ozone-platform=headless', ...process.argv.slice(2), 'main.js'],
  }).then(async (browser) => {
    console.log((await browser.version()).split('/')[0]);
    process.exit(0);
  });`;
}

test("Puppeteer's Chromium gets a hint about its own sandbox, which cures it", SLOW, async () => {
  const { folder } = await npmTool('puppeteer-core', '24.43.1');
  // Chromium's sandbox refuses root outside too.
  if (isRoot()) {
    const file = relative(installationRoot, __filename);
    const { passedFiles } = await rerunAsOrdinaryUser([file], [join(folder, '../..')]);
    expect(passedFiles).toEqual([file]);
    return;
  }
  const both = await compare();
  const script = join(both.rig.scratch.root, 'launch.js');
  writeFileSync(script, launcher(folder));
  await both.prepare('touch main.js');
  const control = await both.outside(`node ${script}`);
  expect(control).toEqual({ code: 0, output: 'Chrome\n' });
  const { hints, output } = await both.inside(`node ${script}`);
  expect(hints, output).toMatchObject([{ text: expect.stringContaining("['--no-sandbox']") }]);
  expect(await both.inside(`node ${script} --no-sandbox`)).toMatchObject({ ...control, hints: [] });
});
