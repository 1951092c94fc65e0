import { join, resolve } from 'node:path';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';
import type { ClientState, StateRequest } from './client-state';
import { readPlainFile, replaceFile } from './shared-file';

const SHARED_FILES = [
  'oauth_creds.json',
  'google_accounts.json',
  'gemini-credentials.json',
  'mcp-oauth-tokens.json',
  'installation_id',
  'projects.json',
  'state.json',
];
const TRUST_FILE = 'trustedFolders.json';

/**
 * Gemini CLI's launch already has a home of links to the user's folder. That folder is read-only
 * here, but for the conversations, and only the files above go back into it.
 */
export function geminiState(state: ClientState, { home, env, folder }: StateRequest): void {
  const real = resolve(env.GEMINI_CLI_HOME || home, '.gemini');
  const copy = join(folder, '.gemini');
  state.open(real, 'open-for-reading');
  state.rules.push({ effect: 'make-read-only', path: real });
  state.open(copy);
  for (const name of ['tmp', 'history']) state.open(join(real, name));
  state.protectDownloads(join(real, 'tmp', 'bin'));
  for (const name of SHARED_FILES) state.share(name, { real, copy });
  // Its question about trusting a folder must be able to save the answer, if only for this launch.
  const trust = readPlainFile(realPathOf(join(real, TRUST_FILE)));
  if (trust !== undefined) replaceFile(join(copy, TRUST_FILE), trust);
}
