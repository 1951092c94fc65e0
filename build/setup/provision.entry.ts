// Finishes an installation made by npm, and prints the path of its Electron.
import { recordElectron } from './electron';
import { reportFailure, say } from './programs';
import { provision } from './provision';

async function main(): Promise<void> {
  const electron = await provision();
  try {
    recordElectron(electron);
  } catch {
    say('the installation is read-only, so set-up will check again at the next start');
  }
  process.stdout.write(electron.binary);
}

main().catch(reportFailure);
