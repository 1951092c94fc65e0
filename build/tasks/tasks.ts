import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { appArguments, hasDisplay } from '../../electron/cli/electron-runtime';
import { makePackages } from '../packaging/make-packages';
import { runVisibly, say } from '../setup/programs';
import { lint, typecheck } from './checks';
import { dev } from './dev';
import { asNode, setUpAndBuild, withDisplay } from './environment';
import { icons } from './icons';
import { prepare } from './prepare';
import { test } from './test';

/** Takes the arguments that follow `--`, and resolves to whether it succeeded. */
type Task = (args: string[]) => Promise<boolean>;

async function build(): Promise<boolean> {
  await setUpAndBuild();
  return true;
}

async function start(args: string[]): Promise<boolean> {
  const electron = await setUpAndBuild();
  if (!hasDisplay()) {
    throw new Error('built, but there is no display. `npx watchdeck serve` runs with no window.');
  }
  // Terminals inside other Electron apps can leave this set, and no window would open.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  return runVisibly([electron.binary, ...appArguments(), ...args], { env });
}

function testInFull(filters: string[]): Promise<boolean> {
  process.env.WATCHDECK_FULL = '1';
  return test(filters);
}

async function runOnElectronNode(script: string, args: string[]): Promise<boolean> {
  const electron = await setUpAndBuild(['test']);
  const command = withDisplay([electron.binary, '--import', 'tsx', script, ...args]);
  return runVisibly(command, { env: asNode() });
}

async function packageApp(args: string[]): Promise<boolean> {
  const { values, positionals: targets } = parseArgs({
    args,
    options: { out: { type: 'string', default: 'release' } },
    allowPositionals: true,
  });
  const electron = await setUpAndBuild();
  const files = await makePackages({ electron, targets, outputFolder: resolve(values.out) });
  for (const file of files) say(`made ${file}`);
  return true;
}

/** What each script of package.json does. */
export const tasks: Record<string, Task> = {
  build,
  start,
  dev,
  package: packageApp,
  prepare,
  icons,
  lint,
  typecheck,
  test,
  'test:full': testInFull,
  'test:clients': (args) => testInFull(['e2e/clients', ...args]),
  fixture: (args) => runOnElectronNode('e2e/fixtures/make-state-folder.ts', args),
  bench: (args) => runOnElectronNode('e2e/bench/run.ts', args),
  soak: (args) => runOnElectronNode('e2e/soak/run.ts', args),
};
