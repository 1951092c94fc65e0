import { cpSync, existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type Command, runQuietly } from '../../build/setup/programs';
import { findElectron } from '../../electron/cli/electron-runtime';
import { installationRoot } from '../../electron/supervisor/runtime/installation';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { runMainJob } from './testing/main-job';

vi.setConfig({ testTimeout: 900_000 });

const scratch = createScratch();
const repository = scratch.workspace;
/** Spares each installation a download of its own. */
const sameElectron = { ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()) };

const run = (...command: Command) =>
  runQuietly(command, { cwd: repository, env: { ...process.env, ...sameElectron } });

/** A new repository of the files as they are now, committed or not. */
beforeAll(async () => {
  const listing = ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'] as const;
  for (const file of (await runQuietly(listing, { cwd: installationRoot })).split('\0')) {
    const source = join(installationRoot, file);
    if (file && existsSync(source)) cpSync(source, join(repository, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  await run('git', 'init');
  await run('git', 'add', '--all');
  await run('git', ...identity, 'commit', '--no-gpg-sign', '--message', 'Snapshot');
});
afterAll(() => scratch.remove());

async function installGlobally(name: string, ...args: string[]) {
  const prefix = join(scratch.root, name);
  await run('npm', 'install', '--global', '--prefix', prefix, ...args);
  const folder = join(prefix, 'lib/node_modules/watchdeck');
  const watchdeck = join(prefix, 'bin/watchdeck');
  return { folder, watchdeck, appArguments: [folder], asOrdinaryUser: false };
}

test('installed from a git URL, it runs the main job and opens the window', async () => {
  await runMainJob(await installGlobally('from-git', `git+file://${repository}`));
});

test('installed from a tarball with no scripts, it finishes set-up at first use', async () => {
  await run('npm', 'pack', '--pack-destination', scratch.home);
  const tarball = join(scratch.home, readdirSync(scratch.home)[0]);
  const installation = await installGlobally('from-tarball', '--ignore-scripts', tarball);
  expect(existsSync(join(installation.folder, 'out/init'))).toBe(false);
  await runMainJob({ ...installation, env: sameElectron });
});
