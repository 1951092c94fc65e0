import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { builtFile } from '../../../supervisor/base/runtime/installation';
import { commandLine } from '../../command-line';
import type { Argv, ShellRouter } from '../adapter';
import { obstacleToRouting } from '../guards/claude-guards';
import { MOD_NAME, PROOF_ANSWER } from './protocol';

const MOD_FOLDER = 'mod';
/** Claude Code ignores a shell whose name is not that of bash or zsh. */
const WRAPPER_FILE = 'shell/bash';
const PROOF_FILE = 'proof';
const PROOF_TIMEOUT_MS = 60_000;

/** Claude Code's other calls of its shell only collect the user's aliases, and it does without. */
function wrapperScript(wrapper: Argv): string {
  return `#!/bin/sh
for script; do :; done
case $script in *'pwd -P >|'*) exec ${commandLine(wrapper)} -- "$script" ;; esac
echo 'watchdeck: this shell runs only the commands of Claude Code.' >&2
exit 126
`;
}

/** What makes Claude Code load the mod and use the wrapper. */
export function routeIn(folder: string): {
  option: string;
  env: Record<string, string>;
  hooks: Record<string, object[]>;
} {
  const wrapper = join(folder, WRAPPER_FILE);
  // Claude Code takes the real shell, and says nothing, where the wrapper is missing.
  const check = `test -x "$0" || { echo "Watchdeck's shell is missing. Launch again." >&2; exit 2; }`;
  const hooks = [
    { type: 'command', command: '/bin/sh', args: ['-c', check, wrapper], onFailure: 'block' },
  ];
  return {
    option: `--plugin-dir=${join(folder, MOD_FOLDER)}`,
    // In `--settings`, where no project's settings can override it.
    env: { CLAUDE_CODE_SHELL: wrapper },
    hooks: { PreToolUse: [{ matcher: 'Bash', hooks }], PreSkillShellCommand: [{ hooks }] },
  };
}

function files(wrapper: Argv): Record<string, string> {
  const manifest = { name: MOD_NAME, description: 'Runs Bash through Watchdeck' };
  return {
    [`${MOD_FOLDER}/.claude-plugin/plugin.json`]: JSON.stringify(manifest),
    [`${MOD_FOLDER}/hooks/hooks.json`]: JSON.stringify({ modules: ['./register.js'] }),
    [`${MOD_FOLDER}/hooks/register.js`]: readFileSync(builtFile('claude-mod.js'), 'utf8'),
    [WRAPPER_FILE]: wrapperScript(wrapper),
  };
}

/** Has the client run a slash command that needs no model. The mod sends one command to the wrapper. */
async function prove(program: string, folder: string): Promise<string | undefined> {
  chmodSync(join(folder, WRAPPER_FILE), 0o700);
  const { option, env } = routeIn(folder);
  const proofFile = join(folder, PROOF_FILE);
  const args = [
    // No hook or server of the user's starts, and none of a folder that they have yet to trust.
    ...['--setting-sources=', '--strict-mcp-config', '--no-session-persistence'],
    ...[option, `--settings=${JSON.stringify({ env })}`],
    ...['--print', '/cost'],
  ];
  const trial = promisify(execFile)(program, args, {
    env: { ...process.env, WATCHDECK_PROOF_FILE: proofFile },
    timeout: PROOF_TIMEOUT_MS,
  });
  trial.child.stdin?.end();
  // Only the proof counts, and a client that is not logged in ends with an error.
  await trial.catch(() => {});
  if (!existsSync(proofFile)) return "it did not load Watchdeck's mod in a trial";
  const isRouted = readFileSync(proofFile, 'utf8').includes(PROOF_ANSWER);
  return isRouted ? undefined : "it did not use Watchdeck's shell in a trial";
}

export const claudeShellRouter: ShellRouter = {
  obstacle: (start) =>
    process.platform === 'win32' ? 'this is Windows' : obstacleToRouting(start),
  files,
  prove,
};
