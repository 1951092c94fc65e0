import { cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Command, runQuietly } from '../../../build/setup/programs';
import { findElectron } from '../../../electron/cli/electron-runtime';
import { installationRoot } from '../../../electron/supervisor/base/runtime/installation';

/** Spares each installation a download of its own. */
export const SAME_ELECTRON = { ELECTRON_OVERRIDE_DIST_PATH: dirname(findElectron()) };

export function runIn(cwd: string, ...command: Command) {
  const env = { ...process.env, ...SAME_ELECTRON, ELECTRON_RUN_AS_NODE: undefined };
  return runQuietly(command, { cwd, env });
}

/** Makes `folder` a new repository of the project's files as they are now, committed or not. */
export async function cloneInto(folder: string) {
  const listing = ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'] as const;
  for (const file of (await runIn(installationRoot, ...listing)).split('\0')) {
    const source = join(installationRoot, file);
    if (file && existsSync(source)) cpSync(source, join(folder, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  await runIn(folder, 'git', 'init');
  await runIn(folder, 'git', 'add', '--all');
  await runIn(folder, 'git', ...identity, 'commit', '--no-gpg-sign', '--message', 'Snapshot');
}
