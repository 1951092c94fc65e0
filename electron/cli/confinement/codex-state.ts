import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';
import type { ClientState, StateRequest } from './client-state';

const SETTINGS_FILES = { 'config.toml': '', 'hooks.json': '{"hooks":{}}\n', '.env': '' };
const SETTINGS_FOLDERS = ['rules', 'agents', 'plugins', 'skills'];
/** Other Codexes run programs from the first three, and their shared server listens in the rest. */
const REPLACED = ['tmp', '.tmp', 'shell_snapshots', 'app-server-control', 'app-server-daemon'];
const STATE =
  /\.(sqlite(-wal|-shm|-journal)?|jsonl?|lock|log)$|(locks|sessions|migration)$|^(log|cache|memories|sqlite|generated_images|installation_id)$/;

export function codexHome({ home, env }: Pick<StateRequest, 'home' | 'env'>): string {
  return realPathOf(env.CODEX_HOME || join(home, '.codex'));
}

/** Codex shares SQLite files with every other Codex, so it needs its real folder. */
export function codexState(state: ClientState, request: StateRequest): void {
  const folder = codexHome(request);
  state.open(folder);
  for (const [name, blank] of Object.entries(SETTINGS_FILES)) {
    state.protect(join(folder, name), blank);
  }
  for (const name of SETTINGS_FOLDERS) state.protect(join(folder, name));
  for (const name of REPLACED) state.replace(join(folder, name));
  // Whatever else is there may be a profile, or a script that a hook names.
  for (const name of readdirSync(folder)) {
    if (!STATE.test(name) && !REPLACED.includes(name)) state.protect(join(folder, name));
  }
}
