import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type ElectronRuntime, electronVersion } from '../setup/electron';
import { findProgram, say } from '../setup/programs';
import { builderConfig } from './builder-config';
import { makeDeb, makeTarball } from './linux-archives';
import { type Manifest, readManifest } from './manifest';
import { stageApp } from './stage';

export interface PackageRequest {
  electron: ElectronRuntime;
  /** Targets of electron-builder's, such as `AppImage`. With none, the platform's usual ones. */
  targets: string[];
  outputFolder: string;
}

function distributionOf({ binary }: ElectronRuntime): string {
  return process.platform === 'darwin' ? resolve(binary, '../../../..') : dirname(binary);
}

async function runBuilder(stage: string, request: PackageRequest): Promise<string[]> {
  // It takes a second to load, which no other task should pay.
  const { build, Platform } = await import('electron-builder');
  return build({
    projectDir: stage,
    targets: Platform.current().createTarget(request.targets),
    publish: 'never',
    config: {
      ...builderConfig,
      directories: { output: request.outputFolder },
      electronDist: distributionOf(request.electron),
      electronVersion: await electronVersion(request.electron),
    },
  });
}

async function wrapForLinux(unpacked: string, manifest: Manifest, to: string): Promise<string[]> {
  const [folder = ''] = readdirSync(unpacked).filter((name) => name.endsWith('-unpacked'));
  const app = join(unpacked, folder);
  const stem = join(to, `${manifest.name}-${manifest.version}-linux-${process.arch}`);
  const [tarball, deb] = [`${stem}.tar.gz`, `${stem}.deb`];
  mkdirSync(to, { recursive: true });
  if (!findProgram('dpkg-deb')) {
    say('dpkg-deb is missing, so there will be no deb');
    await makeTarball(app, tarball);
    return [tarball];
  }
  await Promise.all([
    makeTarball(app, tarball),
    makeDeb(app, manifest, join(unpacked, 'deb'), deb),
  ]);
  return [tarball, deb];
}

/** Packages what is in out/, and returns the files that it made. */
export async function makePackages(request: PackageRequest): Promise<string[]> {
  const stage = mkdtempSync(join(tmpdir(), 'watchdeck-package-'));
  try {
    stageApp(stage);
    if (process.platform !== 'linux' || request.targets.length > 0) {
      return await runBuilder(stage, request);
    }
    const unpacked = join(stage, 'dist');
    await runBuilder(stage, { ...request, targets: ['dir'], outputFolder: unpacked });
    return await wrapForLinux(unpacked, readManifest(stage), request.outputFolder);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
