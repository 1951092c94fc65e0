import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { runQuietly } from '../../build/setup/programs';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { cloneInto, runIn } from './testing/fresh-clone';
import { runMainJob } from './testing/main-job';

vi.setConfig({ testTimeout: 300_000, hookTimeout: 600_000 });

const scratch = createScratch();
let tarball: string;
let deb: string;

beforeAll(async () => {
  chmodSync(scratch.root, 0o755);
  await cloneInto(scratch.workspace);
  await runIn(scratch.workspace, 'npm', 'run', 'package', '--', '--out', scratch.home);
  // The packages must stand without the checkout that made them.
  await runQuietly(['rm', '-rf', scratch.workspace]);
  [deb, tarball] = readdirSync(scratch.home)
    .sort()
    .map((name) => join(scratch.home, name));
});
afterAll(() => scratch.remove());

/** A PATH with every program of the system's but Node. */
function pathWithoutNode() {
  const folder = join(scratch.root, 'bin');
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  for (const name of readdirSync('/usr/bin').filter((name) => !/^(node|npm|npx)/.test(name))) {
    symlinkSync(join('/usr/bin', name), join(folder, name));
  }
  return folder;
}

function runAsOrdinaryUser(watchdeck: string) {
  const env = { PATH: pathWithoutNode() };
  return runMainJob({ watchdeck, appArguments: [], asOrdinaryUser: true, env });
}

test('the deb installs, runs the main job for an ordinary user, and comes off again', async () => {
  expect(await runQuietly(['dpkg-deb', '--field', deb, 'Depends'])).toContain('bubblewrap');
  const root = join(scratch.root, 'system');
  mkdirSync(join(root, 'etc/apparmor.d/abi/4.0'), { recursive: true });
  mkdirSync(join(root, 'var/lib/dpkg'), { recursive: true });
  const dpkg = (...args: string[]) => {
    const inScratch = [`--root=${root}`, `--log=${join(root, 'log')}`];
    const forces = '--force-not-root,script-chrootless,depends,bad-path';
    return runQuietly(['dpkg', ...inScratch, forces, ...args]);
  };
  const read = (path: string) => readFileSync(join(root, path), 'utf8');

  await dpkg('--install', deb);
  expect(read('usr/share/applications/watchdeck.desktop')).toContain(
    'Exec=/opt/Watchdeck/watchdeck\n',
  );
  expect(read('usr/share/icons/hicolor/256x256/apps/watchdeck.png')).toContain('PNG');
  expect(read('etc/apparmor.d/watchdeck')).toContain('userns,');
  await runAsOrdinaryUser(join(root, 'usr/bin/watchdeck'));

  await dpkg('--purge', 'watchdeck');
  expect(readdirSync(join(root, 'usr/bin'))).toEqual([]);
  expect(existsSync(join(root, 'etc/apparmor.d/watchdeck'))).toBe(false);
  expect(existsSync(join(root, 'opt/Watchdeck'))).toBe(false);
});

test('the tar.gz runs the main job for an ordinary user, from a folder with a space', async () => {
  const folder = join(scratch.root, 'my apps');
  mkdirSync(folder);
  await runQuietly(['tar', '-xzf', tarball, '-C', folder]);
  await runAsOrdinaryUser(join(folder, 'watchdeck/bin/watchdeck'));
});
