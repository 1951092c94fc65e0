import { createHash } from 'node:crypto';
import { SERVER_NAME } from './adapter';

/** The bridge answers this tool and does not list it, so only a hook can call it. */
export const HOOK_TOOL = 'codex_hook';
const TIMEOUT_SECONDS = 10;

/** Where Codex says that settings from the command line come from. */
const SOURCE =
  process.platform === 'win32'
    ? 'C:\\<session-flags>\\config.toml'
    : '/<session-flags>/config.toml';

// Each event has two spellings. A field that its event lacks would fail the hook.
const PROMPT_HOOK = { event: 'UserPromptSubmit', label: 'user_prompt_submit', fields: ['prompt'] };
const SUB_AGENT_HOOKS = [
  { event: 'SubagentStart', label: 'subagent_start', fields: [] },
  { event: 'SubagentStop', label: 'subagent_stop', fields: [] },
];

/** Codex digests a hook as JSON with sorted keys, so every object here is written in that order. */
function handlerFor(fields: string[]): object {
  const names = ['hook_event_name', 'session_id', ...fields].sort();
  const input = Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
  return {
    input,
    server: SERVER_NAME,
    timeout: TIMEOUT_SECONDS,
    tool: HOOK_TOOL,
    type: 'mcp_tool',
  };
}

function digestOf(label: string, handler: object): string {
  const json = JSON.stringify({ event_name: label, hooks: [handler] });
  return `sha256:${createHash('sha256').update(json).digest('hex')}`;
}

/**
 * Codex's `hooks` table for one launch. Codex runs a hook only if its digest is marked as trusted,
 * and this marks these alone, so that any other hook still needs the user's review.
 */
export function hookSettings({ canBeWoken }: { canBeWoken: boolean }): Record<string, object> {
  const hooks = canBeWoken ? [PROMPT_HOOK, ...SUB_AGENT_HOOKS] : SUB_AGENT_HOOKS;
  const settings: Record<string, object> = {};
  const state: Record<string, object> = {};
  for (const { event, label, fields } of hooks) {
    const handler = handlerFor(fields);
    settings[event] = [{ hooks: [handler] }];
    state[`${SOURCE}:${label}:0:0`] = { trusted_hash: digestOf(label, handler) };
  }
  return { ...settings, state };
}
