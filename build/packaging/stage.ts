import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative } from 'node:path';
import { ELECTRON_RECORD } from '../../electron/cli/electron-runtime';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { readManifest } from './manifest';

/** A package carries its own Electron, so it has no set-up to finish. */
const SET_UP_FILES = [ELECTRON_RECORD, 'provision.cjs'];

function findInstalled(name: string, from: string): string | undefined {
  const searched = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  return searched.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
}

/** Adds the folders of `names`, and of all that they need. Other platforms' parts are absent. */
function collectPackages(names: string[], from: string, found = new Set<string>()): Set<string> {
  for (const name of names) {
    const folder = findInstalled(name, from);
    if (!folder || found.has(folder)) continue;
    found.add(folder);
    const { dependencies, optionalDependencies } = readManifest(folder);
    collectPackages(Object.keys({ ...dependencies, ...optionalDependencies }), folder, found);
  }
  return found;
}

/**
 * Lays out the app for electron-builder, which refuses the checkout itself: `electron` is a real
 * dependency there, for the sake of `npm install -g`.
 */
export function stageApp(stage: string): void {
  const manifest = readManifest(installationRoot);
  const { electron: _runtime, ...dependencies } = manifest.dependencies ?? {};
  const forNpmOnly = {
    scripts: undefined,
    devDependencies: undefined,
    bundleDependencies: undefined,
  };
  const staged = { ...manifest, ...forNpmOnly, dependencies };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(staged, null, 2));
  cpSync(join(installationRoot, 'LICENSE'), join(stage, 'LICENSE'));
  cpSync(builtFile(''), join(stage, 'out'), {
    recursive: true,
    filter: (path) => !SET_UP_FILES.includes(basename(path)),
  });
  for (const folder of collectPackages(Object.keys(dependencies), installationRoot)) {
    cpSync(folder, join(stage, relative(installationRoot, folder)), { recursive: true });
  }
}
