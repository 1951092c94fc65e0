import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A private world for one test: its own HOME, Watchdeck folder and workspace. */
export interface Scratch {
  root: string;
  home: string;
  workspace: string;
  /** The whole environment for a Watchdeck process in this world. */
  env: Record<string, string>;
  remove(): void;
}

/** Under /var/tmp, because the sandbox replaces /tmp, which would hide a hole in the boundary. */
export function createScratch(
  parent = process.platform === 'linux' ? '/var/tmp' : tmpdir(),
): Scratch {
  const root = realpathSync(mkdtempSync(join(parent, 'wd-')));
  const home = join(root, 'home');
  const workspace = join(root, 'work');
  const watchdeckHome = join(root, 'deck');
  for (const folder of [home, workspace, watchdeckHome]) mkdirSync(folder);
  return {
    root,
    home,
    workspace,
    env: {
      HOME: home,
      WATCHDECK_HOME: watchdeckHome,
      PATH: process.env.PATH ?? '/usr/bin:/bin',
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
    },
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }),
  };
}
