import { ROOT_OWNER } from '@shared/session';
import type { CallReader, Identity } from './adapter';
import { subAgentOwner } from './owners';

const TURN_KEY = 'x-codex-turn-metadata';

/** Codex names the thread of each call. Each thread normally starts a bridge of its own. */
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

  /** A read names no thread, so it is known only where a single thread has used this bridge. */
  identifyReader(): Identity | undefined {
    return this.threads.size === 1 ? this.threads.values().next().value : undefined;
  }
}
