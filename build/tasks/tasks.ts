import { appArguments } from '../../electron/cli/electron-runtime';
import { runVisibly } from '../setup/programs';
import { lint, typecheck } from './checks';
import { asNode, hasDisplay, setUpAndBuild, withDisplay } from './environment';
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

/** What each script of package.json does. */
export const tasks: Record<string, Task> = {
  build,
  start,
  lint,
  typecheck,
  test,
  'test:full': testInFull,
  'test:clients': (args) => testInFull(['e2e/clients', ...args]),
  bench: (args) => runOnElectronNode('e2e/bench/run.ts', args),
  soak: (args) => runOnElectronNode('e2e/soak/run.ts', args),
};
