import { hasDisplay } from '../../electron/cli/electron-runtime';
import { bundleScripts } from '../bundling/scripts';
import { type ElectronRuntime, recordElectron } from '../setup/electron';
import type { Command } from '../setup/programs';
import { provision } from '../setup/provision';
import type { Purpose } from '../setup/system-package-list';

/** Sets the machine up and builds out/. */
export async function setUpAndBuild(extraPurposes: Purpose[] = []): Promise<ElectronRuntime> {
  const electron = await provision(extraPurposes);
  await bundleScripts();
  recordElectron(electron);
  return electron;
}

export function withDisplay(command: Command): Command {
  return hasDisplay() ? command : ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24', ...command];
}

/** The environment in which the Electron binary acts as Node. */
export function asNode(): NodeJS.ProcessEnv {
  return { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
}
