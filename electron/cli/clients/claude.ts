import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS } from '@shared/clients';
import { z } from 'zod';
import { LONGEST_HOOK_SECONDS, turnHooks } from '../turns/claude-hooks';
import { ClaudeTurns } from '../turns/claude-turns';
import {
  CLIENT_TIMEOUT_MS,
  type ClientAdapter,
  type LaunchPlan,
  type LaunchRequest,
  SERVER_NAME,
} from './adapter';
import { optionsIn } from './arguments';
import { ClaudeCalls, HOOK_TOOL, HOOK_TOOL_INPUT, READ_RESOURCE_TOOL } from './claude-calls';
import { claudeShellRouter, routeIn } from './claude-shell/route';
import { readJsonInput } from './json-input';

const SETTINGS_FILE = 'settings.json';

const settingsSchema = z.looseObject({
  env: z.record(z.string(), z.unknown()).optional(),
  hooks: z.record(z.string(), z.array(z.unknown())).default({}),
});
type Settings = z.output<typeof settingsSchema>;

/** Claude Code heeds only the last `--settings`, so the user's is taken out and added to. */
function takeSettings(args: string[]): { given: string | undefined; rest: string[] } {
  const options = [...optionsIn(args)];
  const operands = args.slice(options.length);
  const rest: string[] = [];
  let given: string | undefined;
  for (let option = options.shift(); option !== undefined; option = options.shift()) {
    if (option === '--settings' && options.length > 0) given = options.shift();
    else if (option.startsWith('--settings=')) given = option.slice('--settings='.length);
    else rest.push(option);
  }
  return { given, rest: [...rest, ...operands] };
}

function readSettings(given: string): Settings {
  const isInline = given.trimStart().startsWith('{');
  return readJsonInput('--settings', settingsSchema, () =>
    isInline ? given : readFileSync(given, 'utf8'),
  );
}

function hooksFor({ args, isTerminal, hook }: LaunchRequest): Settings['hooks'][] {
  // These go over the bridge's open connection, so a command waits for no new process.
  const tell = { type: 'mcp_tool', server: SERVER_NAME, tool: HOOK_TOOL, input: HOOK_TOOL_INPUT };
  const identity = {
    PreToolUse: [
      { matcher: `^Bash$|mcp__${SERVER_NAME}__.*|${READ_RESOURCE_TOOL}`, hooks: [tell] },
    ],
    SubagentStop: [{ hooks: [tell] }],
  };
  const options = optionsIn(args);
  const hasTerminal = isTerminal && !options.includes('-p') && !options.includes('--print');
  const following = [identity, turnHooks(tell, { hasTerminal })];
  if (!hasTerminal) return following;
  const [command, ...hookArgs] = hook;
  const timeout = LONGEST_HOOK_SECONDS;
  const wake = [
    { hooks: [{ type: 'command', command, args: hookArgs, asyncRewake: true, timeout }] },
  ];
  // A wake-up uses its hook up, and a turn that the user interrupts ends with no Stop.
  return [
    ...following,
    { UserPromptSubmit: wake, SessionStart: wake, Stop: wake, StopFailure: wake },
  ];
}

function plan(request: LaunchRequest): LaunchPlan {
  const { given, rest } = takeSettings(request.args);
  const settings = readSettings(given ?? '{}');
  const route = request.isShellRouted ? routeIn(request.folder) : undefined;
  const tables = [...hooksFor(request), route?.hooks ?? {}];
  for (const [event, ours] of tables.flatMap(Object.entries<unknown[]>)) {
    settings.hooks[event] = [...(settings.hooks[event] ?? []), ...ours];
  }
  if (route !== undefined) settings.env = { ...settings.env, ...route.env };
  const json = JSON.stringify(settings);
  const [command, ...args] = request.bridge;
  const server = {
    command,
    args,
    env: request.bridgeEnv,
    alwaysLoad: true,
    timeout: CLIENT_TIMEOUT_MS,
  };
  return {
    // With `=`, a list option does not swallow a prompt that follows it.
    args: [
      `--disallowedTools=${route ? '' : 'Bash,'}PowerShell,Monitor`,
      ...(route ? [route.option] : []),
      `--allowedTools=mcp__${SERVER_NAME}`,
      `--mcp-config=${JSON.stringify({ mcpServers: { [SERVER_NAME]: server } })}`,
      // The user's settings may hold secrets, which other users could read on a command line.
      `--settings=${given === undefined ? json : join(request.folder, SETTINGS_FILE)}`,
      ...rest,
    ],
    env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0', CLAUDE_CODE_ENTRYPOINT: undefined },
    files: given === undefined ? {} : { [SETTINGS_FILE]: json },
  };
}

export const claude: ClientAdapter<'claude'> = {
  command: 'claude',
  title: CLIENTS.claude.title,
  mcpName: 'claude-code',
  npmPackage: '@anthropic-ai/claude-code',
  testedVersion: '2.1.358',
  neededOptions: ['--mcp-config', '--settings', '--allowedTools', '--disallowedTools'],
  plan,
  shellRouter: claudeShellRouter,
  headlessArgs: (prompt) => ['--print', '--', prompt],
  followTurns: (link) => new ClaudeTurns(link),
  createCallReader: (env) => new ClaudeCalls(env.CLAUDE_CODE_SESSION_ID),
  // With no terminal UI it waits for every hook to end, and would wait for ever.
  isWokenByHook: (env) => env.CLAUDE_CODE_ENTRYPOINT === 'cli',
};
