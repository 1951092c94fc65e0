import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../build/setup/cache';
import { runQuietly } from '../../build/setup/programs';
import { ELECTRON_RECORD } from '../../electron/cli/electron-runtime';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';

/** Version 0.1.0. A shallow clone lacks it until `git fetch --unshallow`. */
const RELEASED_COMMIT = '726f54ac61119e0fc129cc70873a9f651ece91a0';
const PACKAGES = join(installationRoot, 'node_modules');

/** The released version, built once from its own sources with this checkout's packages. */
export function releasedBuild(): Promise<string> {
  return cached(`watchdeck-${RELEASED_COMMIT}`, async (folder) => {
    const archive = join(folder, 'source.tar');
    await runQuietly(['git', 'archive', '-o', archive, RELEASED_COMMIT], { cwd: installationRoot });
    await runQuietly(['tar', '-xf', archive], { cwd: folder });
    symlinkSync(PACKAGES, join(folder, 'node_modules'));
    await runQuietly([join(PACKAGES, '.bin', 'tsx'), 'build/bundle.ts'], { cwd: folder });
    // Other checkouts share the cache, and outlive this one.
    rmSync(join(folder, 'node_modules'));
    rmSync(archive);
  });
}

/** Replaces `folder` with the product that is built in `source`, and returns its command. */
export function install(source: string, folder: string): string[] {
  rmSync(folder, { recursive: true, force: true });
  for (const name of ['out', 'package.json', 'build/watchdeck.cjs']) {
    cpSync(join(source, name), join(folder, name), { recursive: true });
  }
  cpSync(builtFile(ELECTRON_RECORD), join(folder, 'out', ELECTRON_RECORD));
  symlinkSync(PACKAGES, join(folder, 'node_modules'));
  return ['node', join(folder, 'build', 'watchdeck.cjs')];
}
