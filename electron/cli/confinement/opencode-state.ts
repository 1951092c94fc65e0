import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientState, StateRequest } from './client-state';

/** opencode writes this into its configuration folder, and exits where it cannot. */
const GITIGNORE = 'node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n';

/** opencode keeps its settings in a folder apart from its state. */
export function opencodeState(state: ClientState, { home, env }: StateRequest): void {
  const folderIn = (variable: string, usual: string): string =>
    join(env[variable] || join(home, usual), 'opencode');
  const config = folderIn('XDG_CONFIG_HOME', '.config');
  state.open(config, 'open-for-reading');
  for (const folder of [config, join(home, '.opencode'), env.OPENCODE_CONFIG_DIR]) {
    if (!folder || !existsSync(folder)) continue;
    state.rules.push({ effect: 'make-read-only', path: folder });
    const ignored = join(folder, '.gitignore');
    if (!existsSync(ignored)) writeFileSync(ignored, GITIGNORE);
  }

  const data = folderIn('XDG_DATA_HOME', '.local/share');
  const cache = folderIn('XDG_CACHE_HOME', '.cache');
  for (const folder of [data, cache, folderIn('XDG_STATE_HOME', '.local/state')]) {
    state.open(folder);
  }
  // These are git repositories, whose configuration an unconfined opencode's git would obey.
  state.replace(join(data, 'snapshot'));
  state.protectDownloads(join(data, 'bin'));
  for (const name of ['bin', 'node_modules', 'packages']) state.protectDownloads(join(cache, name));
}
