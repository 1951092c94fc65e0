import { WatchdeckError } from '@shared/errors';
import type { ClientAdapter } from './adapter';
import { claude } from './claude';
import { codex } from './codex';
import { gemini } from './gemini';
import { opencode } from './opencode';

export const ADAPTERS: readonly ClientAdapter[] = [claude, codex, opencode, gemini];
export const CLIENT_NAMES = ADAPTERS.map((adapter) => adapter.command).join(', ');

export function adapterNamed(command: string): ClientAdapter {
  const adapter = ADAPTERS.find((candidate) => candidate.command === command);
  if (adapter !== undefined) return adapter;
  const message = `Watchdeck cannot launch "${command}". Name one of ${CLIENT_NAMES}, or give your client "watchdeck mcp" as an MCP server.`;
  throw new WatchdeckError('unknown_client', message);
}
