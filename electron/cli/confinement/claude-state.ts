import { appendFileSync, copyFileSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';
import type { ClientState, StateRequest } from './client-state';
import { readPlainFile, replaceFile } from './shared-file';

const LOGIN = '.credentials.json';
const PROMPT_HISTORY = 'history.jsonl';
/** It holds the account, but also MCP servers and which folders are trusted. */
const GLOBAL_FILE = '.claude.json';
const KEPT_GLOBAL_KEYS = [
  'oauthAccount',
  'primaryApiKey',
  'customApiKeyResponses',
  'userID',
  'hasCompletedOnboarding',
  'lastOnboardingVersion',
  'theme',
];
/** A dialog whose dismissal was lost would come at each start, and hold up replies. */
const DISMISSAL_KEY = /^hasSeen/;
const KEPT_FOLDERS = ['projects', 'plans', 'todos', 'tasks', 'file-history', 'agent-memory'];
const SETTINGS = ['settings.json', 'settings.local.json', 'keybindings.json', 'CLAUDE.md'];
/** These start empty. Other Claude Codes run scripts from some, and are reached through others. */
const NOT_SHOWN =
  /^(shell-snapshots|session-env|sessions|teams|jobs|daemon.*|backups|debug|statsig|telemetry|.*cache|.*\.lock)$/;

function parseObject(text: string | undefined): Record<string, unknown> | undefined {
  try {
    return { ...(JSON.parse(text ?? '{}') as object) };
  } catch {
    return undefined;
  }
}

function keepGlobalKeys(real: string, copy: string, atStart: string | undefined): void {
  const before = parseObject(atStart);
  const after = parseObject(readPlainFile(copy) ?? atStart);
  const current = parseObject(readPlainFile(real));
  if (!before || !after || !current) return;
  const dismissals = Object.keys(after).filter((key) => DISMISSAL_KEY.test(key));
  const changed = [...KEPT_GLOBAL_KEYS, ...dismissals].filter(
    (key) => !isDeepStrictEqual(before[key], after[key]),
  );
  if (changed.length === 0) return;
  for (const key of changed) current[key] = after[key];
  replaceFile(real, JSON.stringify(current, null, 2));
}

function showOtherEntries(state: ClientState, real: string, copy: string): void {
  const handled = [LOGIN, PROMPT_HISTORY, GLOBAL_FILE, ...KEPT_FOLDERS];
  for (const entry of readdirSync(real, { withFileTypes: true })) {
    const { name } = entry;
    const [path, inCopy] = [join(real, name), join(copy, name)];
    if (handled.includes(name) || NOT_SHOWN.test(name)) continue;
    if (entry.isSymbolicLink()) {
      symlinkSync(readlinkSync(path), inCopy);
      state.rules.push({ effect: 'make-read-only', path });
    } else if (entry.isDirectory()) {
      state.binds.push({ path, source: path, isWritable: false });
    } else if (entry.isFile()) {
      copyFileSync(path, inCopy);
      if (SETTINGS.includes(name)) state.binds.push({ path, source: inCopy, isWritable: false });
    }
  }
}

/** Claude Code gets a copy of its folder, so no file that it makes there reaches a later start. */
export function claudeState(state: ClientState, { home, env }: StateRequest): void {
  const real = realPathOf(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  state.open(real, 'open-for-reading');
  const copy = state.replace(real);
  // The variable also moves the global file into the folder, where it can be locked and renamed.
  state.env.CLAUDE_CONFIG_DIR = real;
  showOtherEntries(state, real, copy);
  state.share(LOGIN, { real, copy });

  for (const name of KEPT_FOLDERS) state.open(join(real, name));
  appendFileSync(join(real, PROMPT_HISTORY), '', { mode: 0o600 });
  for (const path of [PROMPT_HISTORY, ...KEPT_FOLDERS].map((name) => join(real, name))) {
    state.binds.push({ path, source: realPathOf(path), isWritable: true });
  }

  const globalFile = realPathOf(join(env.CLAUDE_CONFIG_DIR || home, GLOBAL_FILE));
  const atStart = readPlainFile(globalFile);
  if (atStart !== undefined) replaceFile(join(copy, GLOBAL_FILE), atStart);
  state.finish = (): void => keepGlobalKeys(globalFile, join(copy, GLOBAL_FILE), atStart);
}
