import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { bundleScripts } from '../bundling/scripts';
import { npm, runQuietly } from '../setup/programs';

/**
 * For `npm install -g GIT_URL`, npm runs a second `npm install` in a temporary clone and wrongly
 * lets it inherit `--global`. That one replaces the installation's folder with a link to the clone,
 * which is then deleted. This puts the folder back before npm unpacks into it. Dependencies being
 * unpacked meanwhile would be lost too, which is why package.json bundles them.
 */
async function undoLinkToTemporaryClone(): Promise<void> {
  const isTemporaryClone = /[\\/]_cacache[\\/]tmp[\\/]/.test(installationRoot);
  const isInnerInstallRunning = process.env._PACOTE_NO_PREPARE_ !== undefined;
  if (!isTemporaryClone || isInnerInstallRunning) return;
  const installed = join((await runQuietly(npm('root', '--global'))).trim(), 'watchdeck');
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(installed) !== realpathSync(installationRoot)) return;
  rmSync(installed);
  mkdirSync(installed);
}

/** npm runs this before it packs a tarball, which it also does to install from a git URL. */
export async function prepare(): Promise<boolean> {
  await bundleScripts();
  await undoLinkToTemporaryClone();
  return true;
}
