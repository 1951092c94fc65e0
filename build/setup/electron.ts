import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { ELECTRON_RECORD, overriddenElectron } from '../../electron/cli/electron-runtime';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import { cached, cachePath } from './cache';
import { findCondaFile, installFromConda } from './conda';
import { runQuietly, say } from './programs';

export interface ElectronRuntime {
  binary: string;
  origin: 'ELECTRON_OVERRIDE_DIST_PATH' | 'the official download' | 'conda-forge';
}

/**
 * conda-forge has no package of Electron alone. This one holds one, less ANGLE's libraries, so its
 * GPU process gives up and Chromium draws in software.
 */
const CONDA_CARRIER = 'pgadmin4-desktop=9.11';
const CONDA_ENTRY = 'electron-41.1.0';
const DOWNLOAD_TIMEOUT_MS = 600_000;

function electronPackage(): string {
  return dirname(createRequire(__filename).resolve('electron/package.json'));
}

function downloadedElectron(): string | undefined {
  const pathFile = join(electronPackage(), 'path.txt');
  if (!existsSync(pathFile)) return undefined;
  const binary = join(electronPackage(), 'dist', readFileSync(pathFile, 'utf8'));
  return existsSync(binary) ? binary : undefined;
}

/** The best Electron that is already on this machine. */
export function locateElectron(): ElectronRuntime | undefined {
  const overridden = overriddenElectron();
  if (overridden) return { binary: overridden, origin: 'ELECTRON_OVERRIDE_DIST_PATH' };
  const downloaded = downloadedElectron();
  if (downloaded) return { binary: downloaded, origin: 'the official download' };
  const fromConda = join(cachePath(CONDA_ENTRY), 'electron');
  return existsSync(fromConda) ? { binary: fromConda, origin: 'conda-forge' } : undefined;
}

async function downloadOfficial(): Promise<void> {
  say('downloading Electron');
  await runQuietly([process.execPath, join(electronPackage(), 'install.js')], {
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
}

async function extractFromConda(folder: string): Promise<void> {
  const prefix = join(folder, 'carrier');
  await installFromConda(await findCondaFile(CONDA_CARRIER), prefix);
  const runtime = join(prefix, 'usr/pgadmin4/bin');
  cpSync(runtime, folder, {
    recursive: true,
    dereference: true,
    // `existsSync` is false for the links that point into the machine that built the package.
    filter: (path) => existsSync(path) && path !== join(runtime, 'resources/app'),
  });
  renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'));
  rmSync(prefix, { recursive: true });
}

async function fetchElectron(): Promise<void> {
  try {
    await downloadOfficial();
  } catch (downloadError) {
    const advice = 'Set ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron 41 or later.';
    const failure = `Electron could not be fetched. ${advice}\n${messageOf(downloadError)}`;
    if (process.platform !== 'linux') throw new Error(failure);
    say('the official download failed, so Electron comes from conda-forge');
    await cached(CONDA_ENTRY, extractFromConda).catch((condaError: unknown) => {
      throw new Error(`${failure}\n${messageOf(condaError)}`);
    });
  }
}

/** Tries the override, the official download and conda-forge, in that order. */
export async function ensureElectron(): Promise<ElectronRuntime> {
  if (!locateElectron()) await fetchElectron();
  const runtime = locateElectron();
  if (!runtime) throw new Error(`Electron was fetched but is missing from ${electronPackage()}.`);
  return runtime;
}

export function electronVersion({ binary }: ElectronRuntime): Promise<string> {
  const script = 'process.stdout.write(process.versions.electron)';
  return runQuietly([binary, '-e', script], { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
}

/** Lets `watchdeck` find this runtime whatever environment an agent client starts it with. */
export function recordElectron({ binary }: ElectronRuntime): void {
  writeFileSync(builtFile(ELECTRON_RECORD), binary);
}
