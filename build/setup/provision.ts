import { type ElectronRuntime, electronVersion, ensureElectron } from './electron';
import { compileInit, compileNodePty } from './native';
import { say } from './programs';
import type { Purpose } from './system-package-list';
import { ensureSystemPackages } from './system-packages';

/** Gets everything that depends on this machine: system packages, native code and Electron. */
export async function provision(extraPurposes: Purpose[] = []): Promise<ElectronRuntime> {
  await ensureSystemPackages(['run', 'build', ...extraPurposes]);
  const [electron] = await Promise.all([ensureElectron(), compileNodePty(), compileInit()]);
  say(`using Electron ${await electronVersion(electron)} from ${electron.origin}`);
  return electron;
}
