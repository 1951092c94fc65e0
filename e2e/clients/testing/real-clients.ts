import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClientName } from '@shared/clients';
import type { Scratch } from '../../../electron/supervisor/testing/scratch';
import { anthropicMessages, type Dialect, geminiContent, openAiResponses } from './dialects';

/** Each client has a network namespace to itself, so the port is always free. */
export const MODEL_PORT = 8080;
const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;
export const MADE_UP_KEY = 'made-up-key-for-a-scripted-model';

/** A pinned agent client, and how to point it at a scripted model. */
export interface RealClient {
  command: ClientName;
  npm: [name: string, version: string];
  dialect: Dialect;
  /** What the model calls a tool of an MCP server. */
  toolName(tool: string, server?: string): string;
  ownShell: RegExp;
  /** Those of its own shell tools that a launch keeps, and runs through Watchdeck. */
  routedShell?: string[];
  env: Record<string, string>;
  /** A user's own configuration, by path under HOME. It has an MCP server, `theirs`. */
  files(scratch: Scratch): Record<string, string>;
}

export const THEIR_SERVER = { command: 'node', args: [join(__dirname, 'their-server.mjs')] };

export const claude: RealClient = {
  command: 'claude',
  npm: ['@anthropic-ai/claude-code', '2.1.358'],
  dialect: anthropicMessages,
  toolName: (tool, server = 'watchdeck') => `mcp__${server}__${tool}`,
  ownShell: /^(Bash|PowerShell|Monitor)$/,
  routedShell: ['Bash'],
  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  },
  files: ({ workspace }) => ({
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)], rejected: [] },
      projects: { [workspace]: { hasTrustDialogAccepted: true } },
      mcpServers: { theirs: { ...THEIR_SERVER, alwaysLoad: true } },
    }),
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }),
  }),
};

export const codex: RealClient = {
  command: 'codex',
  npm: ['@openai/codex', '0.177.3'],
  dialect: openAiResponses,
  toolName: (tool, server = 'watchdeck') => `mcp__${server}.${tool}`,
  ownShell: /(^|^functions\.)(shell|shell_command|exec_command|write_stdin|local_shell)$/,
  env: { SCRIPTED_API_KEY: MADE_UP_KEY },
  files: ({ workspace }) => ({
    '.codex/config.toml': `
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${MODEL_URL}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"

[projects."${workspace}"]
trust_level = "trusted"

[mcp_servers.theirs]
command = "node"
args = ${JSON.stringify(THEIR_SERVER.args)}
required = true
omit_tools_from = ["deferred", "code_mode"]
`,
  }),
};

export const opencode: RealClient = {
  command: 'opencode',
  npm: ['opencode-ai', '1.19.5'],
  dialect: anthropicMessages,
  toolName: (tool, server = 'watchdeck') => `${server}_${tool}`,
  ownShell: /^(bash|shell)$/,
  env: {
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    npm_config_offline: 'true',
  },
  files: () => ({
    '.config/opencode/opencode.json': JSON.stringify({
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/scripted',
      provider: {
        anthropic: { options: { baseURL: `${MODEL_URL}/v1` }, models: { scripted: {} } },
      },
      mcp: { theirs: { type: 'local', command: ['node', ...THEIR_SERVER.args] } },
    }),
  }),
};

export const gemini: RealClient = {
  command: 'gemini',
  npm: ['@google/gemini-cli', '0.72.0'],
  dialect: geminiContent,
  toolName: (tool, server = 'watchdeck') => `mcp_${server}_${tool}`,
  ownShell: /^run_shell_command$/,
  env: { GEMINI_API_KEY: MADE_UP_KEY, GOOGLE_GEMINI_BASE_URL: MODEL_URL },
  files: ({ workspace }) => ({
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      model: { name: 'gemini-2.5-pro' },
      mcpServers: { theirs: { ...THEIR_SERVER, trust: true } },
    }),
    '.gemini/trustedFolders.json': JSON.stringify({ [workspace]: 'TRUST_FOLDER' }),
  }),
};

export function writeUserFiles(client: RealClient, scratch: Scratch): void {
  for (const [name, text] of Object.entries(client.files(scratch))) {
    const path = join(scratch.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
