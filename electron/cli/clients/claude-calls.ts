import { ROOT_OWNER } from '@shared/session';
import { z } from 'zod';
import { CLAUDE_TOOLS } from '../turns/claude-hooks';
import type { CallReader, HookCall, Identity } from './adapter';
import { subAgentOwner } from './owners';

/** The bridge answers this tool and does not list it, so only a hook can call it. */
export const HOOK_TOOL = 'claude_hook';
export const READ_RESOURCE_TOOL = 'ReadMcpResourceTool';
/** Claude Code puts this on every call that a model makes, and on none of a hook's. */
const TOOL_USE_KEY = 'claudecode/toolUseId';
/** A call that is announced and then refused never arrives. */
const MAX_ANNOUNCED = 1000;

const hookInputSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1).max(200),
  agent_id: z.string().default(''),
  agent_type: z.string().default(''),
  tool_use_id: z.string().default(''),
  tool_name: z.string().default(''),
  uri: z.string().default(''),
  transcript_path: z.string().default(''),
});

function placeholder(path: string): string {
  return `\${${path}}`;
}

/** Claude Code fills in each of these from the hook's event, or leaves it empty. */
export const HOOK_TOOL_INPUT: z.input<typeof hookInputSchema> = {
  hook_event_name: placeholder('hook_event_name'),
  session_id: placeholder('session_id'),
  agent_id: placeholder('agent_id'),
  agent_type: placeholder('agent_type'),
  tool_use_id: placeholder('tool_use_id'),
  tool_name: placeholder('tool_name'),
  uri: placeholder('tool_input.uri'),
  transcript_path: placeholder('transcript_path'),
};

function readingKey(uri: string | undefined): string {
  return `reading ${uri}`;
}

/** All of Claude Code's agents share one bridge, so a hook announces whose each call is. */
export class ClaudeCalls implements CallReader {
  private readonly announced = new Map<unknown, Identity>();

  /** The id from its environment is all that there is without hooks, and may be out of date. */
  constructor(private conversation: string | undefined) {}

  identify(meta: Record<string, unknown>): Identity {
    return this.take(meta[TOOL_USE_KEY]);
  }

  /** A read names no tool use, so it is announced by its address. */
  identifyReader(_meta: Record<string, unknown>, uri?: string): Identity {
    return this.take(readingKey(uri));
  }

  readHook(tool: string, input: unknown, meta: Record<string, unknown>): HookCall | undefined {
    if (tool !== HOOK_TOOL || TOOL_USE_KEY in meta) return undefined;
    const event = hookInputSchema.parse(input);
    const owner =
      event.agent_id === '' ? ROOT_OWNER : subAgentOwner(event.agent_type, event.agent_id);
    if (event.hook_event_name === 'SubagentStop') return { departed: owner };
    this.conversation = event.session_id;
    const identity = { conversation: event.session_id, owner };
    if (event.hook_event_name !== 'PreToolUse' || Object.hasOwn(CLAUDE_TOOLS, event.tool_name))
      return { agent: identity };
    const key = event.tool_name === READ_RESOURCE_TOOL ? readingKey(event.uri) : event.tool_use_id;
    this.announced.set(key, identity);
    if (this.announced.size > MAX_ANNOUNCED) {
      this.announced.delete(this.announced.keys().next().value);
    }
    return { agent: identity };
  }

  private take(key: unknown): Identity {
    const identity = this.announced.get(key);
    this.announced.delete(key);
    return identity ?? { conversation: this.conversation, owner: ROOT_OWNER };
  }
}
