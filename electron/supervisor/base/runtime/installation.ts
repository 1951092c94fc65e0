import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findPackageRoot(start: string): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return folder;
  }
  throw new Error(`Watchdeck's package.json is not above ${start}. Install it again.`);
}

/** The folder that Watchdeck runs from. */
export const installationRoot = findPackageRoot(__dirname);

/** A built file: `init`, or `NAME.cjs` for the source `NAME.entry.ts`. */
export function builtFile(name: string): string {
  return join(installationRoot, 'out', name);
}

export function productVersion(): string {
  const manifest = readFileSync(join(installationRoot, 'package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}
