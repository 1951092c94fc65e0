import { createHash } from 'node:crypto';
import { CODEX_TOOL_MATCHER } from '../turns/codex-turns';
import { SERVER_NAME } from './adapter';

/** The bridge answers this tool and does not list it, so only a hook can call it. */
export const HOOK_TOOL = 'codex_hook';
const TIMEOUT_SECONDS = 10;

/** Where Codex says that settings from the command line come from. */
const SOURCE =
  process.platform === 'win32'
    ? 'C:\\<session-flags>\\config.toml'
    : '/<session-flags>/config.toml';

/** Codex takes no endless wait, and a card may be open for days. */
const GATE_TIMEOUT_SECONDS = 24 * 24 * 60 * 60;

interface Hook {
  /** Each event has two spellings. */
  event: string;
  label: string;
  /** A field that its event lacks would fail the hook. */
  fields: string[];
  matcher?: string;
  /** The call waits for its answer, and is refused where there is none. */
  isGate?: boolean;
}

const HOOKS: Hook[] = [
  { event: 'UserPromptSubmit', label: 'user_prompt_submit', fields: ['prompt', 'transcript_path'] },
  { event: 'Stop', label: 'stop', fields: ['last_assistant_message'] },
  {
    event: 'PreToolUse',
    label: 'pre_tool_use',
    fields: ['cwd', 'tool_name', 'tool_input', 'tool_use_id'],
    matcher: CODEX_TOOL_MATCHER,
    isGate: true,
  },
  // For every tool, since only its end shows that a prompt about it was answered.
  { event: 'PostToolUse', label: 'post_tool_use', fields: ['tool_name', 'tool_use_id'] },
  { event: 'PermissionRequest', label: 'permission_request', fields: ['tool_name', 'tool_input'] },
  { event: 'SubagentStart', label: 'subagent_start', fields: [] },
  { event: 'SubagentStop', label: 'subagent_stop', fields: [] },
];

/** Codex digests a hook as JSON with sorted keys, so every object here is written in that order. */
function groupFor({ fields, matcher, isGate }: Hook, canBeWoken: boolean): object {
  const names = ['headless', 'hook_event_name', 'session_id', ...fields].sort();
  const valueFor = (name: string): unknown => (name === 'headless' ? !canBeWoken : `\${${name}}`);
  const handler = {
    input: Object.fromEntries(names.map((name) => [name, valueFor(name)])),
    ...(isGate && { onFailure: 'block' }),
    server: SERVER_NAME,
    timeout: isGate ? GATE_TIMEOUT_SECONDS : TIMEOUT_SECONDS,
    tool: HOOK_TOOL,
    type: 'mcp_tool',
  };
  return { hooks: [handler], ...(matcher && { matcher }) };
}

function digestOf(label: string, group: object): string {
  const json = JSON.stringify({ event_name: label, ...group });
  return `sha256:${createHash('sha256').update(json).digest('hex')}`;
}

/**
 * Codex's `hooks` table for one launch. Codex runs a hook only if its digest is marked as trusted,
 * and this marks these alone, so that any other hook still needs the user's review.
 */
export function hookSettings({ canBeWoken }: { canBeWoken: boolean }): Record<string, object> {
  const settings: Record<string, object> = {};
  const state: Record<string, object> = {};
  for (const hook of HOOKS) {
    const { event, label } = hook;
    const group = groupFor(hook, canBeWoken);
    settings[event] = [group];
    state[`${SOURCE}:${label}:0:0`] = { trusted_hash: digestOf(label, group) };
  }
  return { ...settings, state };
}
