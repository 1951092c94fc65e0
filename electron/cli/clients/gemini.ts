import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CLIENTS } from '@shared/clients';
import { commandLine } from '../command-line';
import { watchForEarlyEnds } from '../turns/gemini-record';
import { GeminiTurns, geminiHooks } from '../turns/gemini-turns';
import {
  CLIENT_TIMEOUT_MS,
  type ClientAdapter,
  type LaunchPlan,
  type LaunchRequest,
  SERVER_NAME,
} from './adapter';
import { optionsIn, valuesOf } from './arguments';
import { overlay } from './overlay';

const EXTENSION = `.gemini/extensions/${SERVER_NAME}`;
const POLICY_FILE = `.gemini/policies/${SERVER_NAME}.toml`;
/** With these it serves an editor several conversations at once, which must share a session. */
const EDITOR_OPTIONS = ['--acp', '--experimental-acp'];

/** An extension may not allow its own tools. Plan mode gets those that only read. */
const POLICY = `[[rule]]
toolName = "run_shell_command"
decision = "deny"
priority = 999

[[rule]]
mcpName = "${SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 1
modes = ["default", "autoEdit", "yolo"]

[[rule]]
mcpName = "${SERVER_NAME}"
toolName = "*"
toolAnnotations = { readOnlyHint = true }
decision = "allow"
priority = 1
modes = ["plan"]
`;

/** Each of these options makes Gemini CLI leave out all that it does not name. */
function additionsTo(args: string[], folder: string): string[] {
  const lists = [
    { names: ['--policy'], ours: join(folder, POLICY_FILE) },
    { names: ['--extensions', '-e'], ours: SERVER_NAME },
    { names: ['--allowed-mcp-server-names'], ours: SERVER_NAME },
  ];
  return lists
    .filter(({ names }) => names.some((name) => valuesOf(args, name).length > 0))
    .map(({ names, ours }) => `${names[0]}=${ours}`);
}

/**
 * Gemini CLI has no option that adds an MCP server, and takes system settings only from root. So
 * it gets a home of links to the user's own, with one more extension in it.
 */
function plan({ args, env, bridge, bridgeEnv, hook, folder }: LaunchRequest): LaunchPlan {
  const [command, ...bridgeArgs] = bridge;
  const server = { command, args: bridgeArgs, env: bridgeEnv, timeout: CLIENT_TIMEOUT_MS };
  const manifest = {
    name: SERVER_NAME,
    version: '1.0.0',
    mcpServers: { [SERVER_NAME]: server },
    excludeTools: ['run_shell_command'],
  };
  const isEditorServer = optionsIn(args).some((arg) => EDITOR_OPTIONS.includes(arg));
  const hooks = geminiHooks(commandLine(hook), { namesConversations: !isEditorServer });
  const files = {
    [`${EXTENSION}/gemini-extension.json`]: JSON.stringify(manifest),
    [`${EXTENSION}/hooks/hooks.json`]: JSON.stringify({ hooks }),
    [POLICY_FILE]: POLICY,
  };
  const prepare = (): void => {
    const home = env.GEMINI_CLI_HOME || homedir();
    // Conversations then go straight to their place, even on a first run that is killed.
    mkdirSync(join(home, '.gemini', 'tmp'), { recursive: true });
    overlay(folder, resolve(home));
  };
  const ours = additionsTo(args, folder);
  return { args: [...ours, ...args], env: { GEMINI_CLI_HOME: folder }, files, prepare };
}

export const gemini: ClientAdapter<'gemini'> = {
  command: 'gemini',
  title: CLIENTS.gemini.title,
  mcpName: 'gemini-cli-mcp-client',
  npmPackage: '@google/gemini-cli',
  testedVersion: '0.72.0',
  neededOptions: ['--policy', '--extensions'],
  plan,
  followTurns: (link) => new GeminiTurns(link),
  watchForEarlyEnds,
  headlessArgs: (prompt) => [`--prompt=${prompt}`],
};
