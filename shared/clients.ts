/** What every part of Watchdeck knows about an agent client. Its adapter is in electron/cli/clients. */
export interface ClientFacts {
  title: string;
  /** Where it keeps credentials, under the home folder. */
  credentialStores: string[];
  /** Variables that move those stores elsewhere. */
  credentialVariables: string[];
  /** Parts of those stores that hold scripts for agents to run, and no secret. */
  readableInStores: string[];
  /** Settings in a workspace that make it run a program outside the sandbox. */
  workspaceSettings: string[];
}

/** The clients that `watchdeck launch` starts, by their commands. */
export const CLIENTS = {
  claude: {
    title: 'Claude Code',
    credentialStores: ['.claude', '.claude.json'],
    credentialVariables: ['CLAUDE_CONFIG_DIR'],
    readableInStores: ['.claude/skills', '.claude/plugins'],
    workspaceSettings: ['.claude', '.mcp.json'],
  },
  codex: {
    title: 'Codex',
    credentialStores: ['.codex'],
    credentialVariables: ['CODEX_HOME'],
    readableInStores: ['.codex/skills'],
    workspaceSettings: ['.codex'],
  },
  opencode: {
    title: 'opencode',
    credentialStores: ['.config/opencode', '.local/share/opencode'],
    credentialVariables: [],
    readableInStores: [],
    workspaceSettings: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  },
  gemini: {
    title: 'Gemini CLI',
    credentialStores: ['.gemini'],
    credentialVariables: [],
    readableInStores: [],
    workspaceSettings: ['.gemini'],
  },
} satisfies Record<string, ClientFacts>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];
