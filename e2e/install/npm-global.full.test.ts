import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { cloneInto, runIn, SAME_ELECTRON } from './testing/fresh-clone';
import { runMainJob } from './testing/main-job';

vi.setConfig({ testTimeout: 900_000 });

const scratch = createScratch();
const repository = scratch.workspace;

beforeAll(() => cloneInto(repository));
afterAll(() => scratch.remove());

async function installGlobally(name: string, ...args: string[]) {
  const prefix = join(scratch.root, name);
  await runIn(repository, 'npm', 'install', '--global', '--prefix', prefix, ...args);
  const folder = join(prefix, 'lib/node_modules/watchdeck');
  const watchdeck = join(prefix, 'bin/watchdeck');
  return { folder, watchdeck, appArguments: [folder], asOrdinaryUser: false };
}

test('installed from a git URL, it runs the main job and opens the window', async () => {
  await runMainJob(await installGlobally('from-git', `git+file://${repository}`));
});

test('installed from a tarball with no scripts, it finishes set-up at first use', async () => {
  await runIn(repository, 'npm', 'pack', '--pack-destination', scratch.home);
  const tarball = join(scratch.home, readdirSync(scratch.home)[0]);
  const installation = await installGlobally('from-tarball', '--ignore-scripts', tarball);
  expect(existsSync(join(installation.folder, 'out/init'))).toBe(false);
  await runMainJob({ ...installation, env: SAME_ELECTRON });
});
