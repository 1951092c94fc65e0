import { ROOT_OWNER } from '@shared/session';
import { z } from 'zod';
import type { CallReader, HookCall, Identity } from './adapter';
import { subAgentOwner } from './owners';

/** The bridge answers this tool and does not list it, so only a hook can call it. */
export const HOOK_TOOL = 'claude_hook';
/** Claude Code puts this on every call that a model makes, and on none of a hook's. */
const TOOL_USE_KEY = 'claudecode/toolUseId';
/** A call that is announced and then refused never arrives. */
const MAX_ANNOUNCED = 1000;

const hookInputSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1).max(200),
  agent_id: z.string(),
  agent_type: z.string(),
  tool_use_id: z.string(),
});

/** Claude Code fills in each of these from the hook's event, or leaves it empty. */
export const HOOK_TOOL_INPUT = Object.fromEntries(
  Object.keys(hookInputSchema.shape).map((field) => [field, `\${${field}}`]),
);

/** All of Claude Code's agents share one bridge, so a hook announces whose each call is. */
export class ClaudeCalls implements CallReader {
  private readonly announced = new Map<unknown, Identity>();
  private latest: Identity;

  /** The id from its environment is all that there is without hooks, and may be out of date. */
  constructor(conversation: string | undefined) {
    this.latest = { conversation, owner: ROOT_OWNER };
  }

  identify(meta: Record<string, unknown>): Identity {
    const toolUse = meta[TOOL_USE_KEY];
    // A resource's read names no tool use, and follows its announcement at once.
    if (toolUse === undefined) return this.latest;
    const identity = this.announced.get(toolUse);
    this.announced.delete(toolUse);
    return identity ?? { conversation: this.latest.conversation, owner: ROOT_OWNER };
  }

  readHook(tool: string, input: unknown, meta: Record<string, unknown>): HookCall | undefined {
    if (tool !== HOOK_TOOL || TOOL_USE_KEY in meta) return undefined;
    const event = hookInputSchema.parse(input);
    const owner =
      event.agent_id === '' ? ROOT_OWNER : subAgentOwner(event.agent_type, event.agent_id);
    if (event.hook_event_name === 'SubagentStop') return { departed: owner };
    const identity = { conversation: event.session_id, owner };
    this.latest = identity;
    this.announced.set(event.tool_use_id, identity);
    if (this.announced.size > MAX_ANNOUNCED) {
      this.announced.delete(this.announced.keys().next().value);
    }
    return {};
  }
}
