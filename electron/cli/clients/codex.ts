import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import {
  CLIENT_TIMEOUT_MS,
  type ClientAdapter,
  type LaunchPlan,
  type LaunchRequest,
  SERVER_NAME,
} from './adapter';
import { CodexCalls } from './codex-calls';

const QUEUE_TIMEOUT_MS = 60_000;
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

/** JSON's strings, numbers, booleans and their lists are TOML too. */
function toml(value: unknown): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return JSON.stringify(value);
  }
  const pairs = Object.entries(value).map(([key, entry]) => `${key}=${toml(entry)}`);
  return `{${pairs.join(',')}}`;
}

function plan({ args, bridge, bridgeEnv }: LaunchRequest): LaunchPlan {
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
  const ours = ['--disable', 'shell_tool', '-c', `mcp_servers.${SERVER_NAME}=${server}`];
  // Its shared server cannot take these settings, and it warns at every start unless told so.
  if (!args.includes('--no-daemon')) ours.push('--no-daemon');
  return { args: [...ours, ...args], env: {}, files: {} };
}

async function wake(conversation: string, text: string): Promise<void> {
  const args = ['queue', `--thread=${conversation}`, `--message=${text}`];
  await promisify(execFile)('codex', args, { timeout: QUEUE_TIMEOUT_MS });
}

export const codex: ClientAdapter = {
  command: 'codex',
  title: 'Codex',
  mcpName: 'codex-mcp-client',
  npmPackage: '@openai/codex',
  testedVersion: '0.177.3',
  neededOptions: ['--disable', '--config', '--no-daemon', 'queue'],
  plan,
  headlessArgs: (prompt) => ['exec', '--skip-git-repo-check', '--', prompt],
  createCallReader: () => new CodexCalls(),
  wake,
};
