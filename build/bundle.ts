// Rebuilds out/ with no set-up: `npx tsx build/bundle.ts`.
import { bundleScripts } from './bundling/scripts';
import { locateElectron, recordElectron } from './setup/electron';
import { compileInit } from './setup/native';
import { reportFailure } from './setup/programs';

async function main(): Promise<void> {
  await Promise.all([bundleScripts(), compileInit()]);
  const electron = locateElectron();
  if (electron) recordElectron(electron);
}

main().catch(reportFailure);
