import { ROOT_OWNER } from '@shared/session';
import { z } from 'zod';
import type { CallReader, HookCall, Identity } from './adapter';
import { HOOK_TOOL } from './codex-hooks';
import { subAgentOwner } from './owners';

/** Codex puts this on every call that a model makes, and on none of a hook's. */
const TURN_KEY = 'x-codex-turn-metadata';
const NEEDLESS_WAKE_UP = {
  decision: 'block',
  reason: 'Watchdeck dropped a wake-up whose notices have been read.',
};

const hookInputSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1).max(200),
  prompt: z.string().default(''),
  headless: z.boolean().optional(),
});

/** Codex names the thread of each call. Threads may share a bridge, or each start one. */
export class CodexCalls implements CallReader {
  private readonly threads = new Map<string, Identity>();

  /** A conversation's id is that of its first thread, and every other thread is a sub-agent. */
  identify(meta: Record<string, unknown>): Identity {
    const { sessionId, threadId } = meta;
    if (typeof threadId !== 'string') return { owner: ROOT_OWNER };
    const conversation = typeof sessionId === 'string' ? sessionId : threadId;
    const owner = threadId === conversation ? ROOT_OWNER : subAgentOwner('agent', threadId);
    const turn = meta[TURN_KEY] as { turn_trigger?: unknown } | undefined;
    const identity = { conversation, owner, isHeadless: turn?.turn_trigger === 'exec' };
    this.threads.set(threadId, identity);
    return identity;
  }

  readHook(tool: string, input: unknown, meta: Record<string, unknown>): HookCall | undefined {
    if (tool !== HOOK_TOOL || TURN_KEY in meta) return undefined;
    const event = hookInputSchema.parse(input);
    const identity = {
      ...this.identify({ ...meta, sessionId: event.session_id }),
      isHeadless: event.headless,
    };
    if (event.hook_event_name === 'SubagentStop') return { departed: identity.owner };
    if (event.hook_event_name !== 'UserPromptSubmit') return { agent: identity };
    return { agent: identity, prompt: { identity, text: event.prompt, refusal: NEEDLESS_WAKE_UP } };
  }

  /** A read names no thread, so it is known only where a single thread has used this bridge. */
  identifyReader(): Identity | undefined {
    return this.threads.size === 1 ? this.threads.values().next().value : undefined;
  }
}
