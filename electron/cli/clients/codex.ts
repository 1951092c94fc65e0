import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CLIENTS } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import { CodexTurns } from '../turns/codex-turns';
import {
  CLIENT_TIMEOUT_MS,
  type ClientAdapter,
  type LaunchPlan,
  type LaunchRequest,
  SERVER_NAME,
} from './adapter';
import { optionsIn, valuesOf } from './arguments';
import { CodexCalls } from './codex-calls';
import { hookSettings } from './codex-hooks';

const QUEUE_TIMEOUT_MS = 60_000;
const QUEUE_RETRY_PAUSES_MS = [500, 5000, 30_000];
/** A busy machine can take longer to start the bridge than Codex allows by default. */
const STARTUP_TIMEOUT_SECONDS = 60;

/** Codex gives a server few variables. `codex queue` and a restart of Watchdeck need these. */
const FORWARDED_VARIABLES = [
  'CODEX_HOME',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
];

/** These subcommands have no terminal UI, and exit when their turn ends. */
const HEADLESS_COMMANDS = ['exec', 'e', 'review'];

/** JSON's strings, numbers and booleans are TOML too. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const keyOf = (name: string): string => (/^\w+$/.test(name) ? name : JSON.stringify(name));
  const pairs = Object.entries(value).map(([name, entry]) => `${keyOf(name)}=${toml(entry)}`);
  return `{${pairs.join(',')}}`;
}

/** The window would say that the shell is off while it is on. */
function refuseOwnShell(args: string[]): void {
  const settings = [...valuesOf(args, '-c'), ...valuesOf(args, '--config')];
  const isEnabled =
    valuesOf(args, '--enable').includes('shell_tool') ||
    settings.some((setting) => /^features\.shell_tool\s*=\s*true/.test(setting));
  if (!isEnabled) return;
  const message =
    "These arguments turn Codex's own shell back on, which Watchdeck cannot supervise. Leave shell_tool out of them.";
  throw new WatchdeckError('invalid_input', message);
}

function plan({ args, isTerminal, bridge, bridgeEnv }: LaunchRequest): LaunchPlan {
  refuseOwnShell(args);
  const [command, ...bridgeArgs] = bridge;
  const server = toml({
    command,
    args: bridgeArgs,
    env: bridgeEnv,
    env_vars: FORWARDED_VARIABLES,
    required: true,
    default_tools_approval_mode: 'approve',
    startup_timeout_sec: STARTUP_TIMEOUT_SECONDS,
    tool_timeout_sec: CLIENT_TIMEOUT_MS / 1000,
    supports_parallel_tool_calls: true,
    // Otherwise the tools hide behind a search or a JavaScript tool.
    omit_tools_from: ['deferred', 'code_mode'],
  });
  const canBeWoken = isTerminal && !optionsIn(args).some((arg) => HEADLESS_COMMANDS.includes(arg));
  const settings = [
    // Not `--disable`, which the same option after a subcommand displaces. Every `-c` counts.
    'features.shell_tool=false',
    `mcp_servers.${SERVER_NAME}=${server}`,
    `hooks=${toml(hookSettings({ canBeWoken }))}`,
  ];
  const ours = settings.flatMap((setting) => ['-c', setting]);
  // Its shared server cannot take these settings, and it warns at every start unless told so.
  if (!args.includes('--no-daemon')) ours.push('--no-daemon');
  return { args: [...ours, ...args], env: {}, files: {} };
}

/** A notice is announced only once, so one failure must not leave the agent asleep. */
async function wake(conversation: string, text: string): Promise<void> {
  const args = ['queue', `--thread=${conversation}`, `--message=${text}`];
  const queue = (): Promise<unknown> =>
    promisify(execFile)('codex', args, { timeout: QUEUE_TIMEOUT_MS });
  for (const pauseMs of QUEUE_RETRY_PAUSES_MS) {
    try {
      await queue();
      return;
    } catch {
      await sleep(pauseMs);
    }
  }
  await queue();
}

export const codex: ClientAdapter<'codex'> = {
  command: 'codex',
  title: CLIENTS.codex.title,
  mcpName: 'codex-mcp-client',
  npmPackage: '@openai/codex',
  testedVersion: '0.177.3',
  neededOptions: ['--config', '--no-daemon', 'queue'],
  plan,
  headlessArgs: (prompt) => ['exec', '--skip-git-repo-check', '--', prompt],
  followTurns: (link) => new CodexTurns(link),
  createCallReader: () => new CodexCalls(),
  wake,
};
