import { CLIENT_NAMES, type ClientName } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import type { ClientAdapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { opencode } from './opencode';

const adapters: { [Name in ClientName]: ClientAdapter<Name> } = { claude, codex, opencode, gemini };

export const ADAPTERS: readonly ClientAdapter[] = Object.values(adapters);

export function adapterNamed(command: string): ClientAdapter {
  const adapter = ADAPTERS.find((candidate) => candidate.command === command);
  if (adapter !== undefined) return adapter;
  const message = `Watchdeck cannot launch "${command}". Name one of ${CLIENT_NAMES.join(', ')}, or give your client "watchdeck mcp" as an MCP server.`;
  throw new WatchdeckError('unknown_client', message);
}
