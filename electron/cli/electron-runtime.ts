import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtFile, installationRoot } from '../supervisor/base/runtime/installation';

/** The built file in which set-up leaves the path of the Electron that it chose. */
export const ELECTRON_RECORD = 'electron-path';

function binaryInDistribution(): string {
  if (process.platform === 'darwin') return 'Electron.app/Contents/MacOS/Electron';
  return process.platform === 'win32' ? 'electron.exe' : 'electron';
}

export function overriddenElectron(): string | undefined {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!folder) return undefined;
  const binary = join(folder, binaryInDistribution());
  if (!existsSync(binary)) {
    throw new Error(`ELECTRON_OVERRIDE_DIST_PATH is set, but ${binary} is missing. Correct it.`);
  }
  return binary;
}

function recordedElectron(): string | undefined {
  const record = builtFile(ELECTRON_RECORD);
  if (!existsSync(record)) return undefined;
  const binary = readFileSync(record, 'utf8');
  return existsSync(binary) ? binary : undefined;
}

function finishInstallation(): string {
  const setUp = spawnSync(process.execPath, [builtFile('provision.cjs')], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (setUp.status !== 0) {
    throw new Error('Watchdeck could not finish its set-up. Mend the cause above and try again.');
  }
  return setUp.stdout;
}

/** The path of the Electron binary. After `npm install -g`, the first call fetches it. */
export function findElectron(): string {
  if (process.versions.electron) return process.execPath;
  const recorded = recordedElectron();
  return recorded ? (overriddenElectron() ?? recorded) : finishInstallation();
}

/** What to pass that binary to open the app. Chromium's own sandbox cannot start as root. */
export function appArguments(): string[] {
  const isPackaged = /[\\/]resources[\\/]app$/i.test(installationRoot);
  const isRoot = process.getuid?.() === 0;
  return [...(isPackaged ? [] : [installationRoot]), ...(isRoot ? ['--no-sandbox'] : [])];
}

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}
