import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import { WatchdeckError } from '@shared/errors';
import { ROOT_OWNER, type Session } from '@shared/session';
import { Emitter } from '../../base/runtime/emitter';
import type { AgentParts } from './parts';

/** Gives a client the text as its user's own prompt. */
export type PromptRoute = (text: string) => unknown;

const CAVEATS = {
  gone: 'The agent has gone. A reply waits until its conversation is resumed.',
  push: 'A reply wakes the agent as a notice from Watchdeck, which its client does not present as your own words.',
  wait: 'Nothing can wake this client. A reply waits until the agent next uses a Watchdeck tool.',
};

/** The one way in which the operator's words reach an agent between its turns. */
export class OperatorMessages {
  /** Gives the id of a session that has gained or lost a route. */
  readonly changed = new Emitter<string>();
  private readonly routes = new Set<{ sessionId: string; route: PromptRoute }>();

  constructor(private readonly parts: AgentParts) {}

  /** The latest route of a session is used. Gives the way to remove it. */
  addRoute(sessionId: string, route: PromptRoute): () => void {
    const entry = { sessionId, route };
    this.routes.add(entry);
    this.changed.emit(sessionId);
    return () => this.routes.delete(entry) && this.changed.emit(sessionId);
  }

  /** For a bridge that can prompt its client: the next message, or null after an abort. */
  next(sessionId: string, signal: AbortSignal): Promise<string | null> {
    return new Promise((resolve) => {
      const finish = (text: string | null): void => {
        remove();
        resolve(text);
      };
      const remove = this.addRoute(sessionId, finish);
      if (signal.aborted) finish(null);
      signal.addEventListener('abort', () => finish(null), { once: true });
    });
  }

  /** As a prompt where the client can be given one, and otherwise as mail. */
  async send(sessionId: string, text: string): Promise<void> {
    const { sessions, mailbox } = this.parts;
    sessions.getOpen(sessionId);
    if (text.trim() === '' || text.length > MAX_MESSAGE_CHARS) {
      const message = `A message has 1 to ${MAX_MESSAGE_CHARS} characters, and this has ${text.trim().length}.`;
      throw new WatchdeckError('invalid_input', message);
    }
    const route = this.routeOf(sessionId);
    if (route !== undefined) {
      await route(text);
      return;
    }
    const notice = { kind: 'message', text: `The operator replies: ${text}`, wakes: true } as const;
    mailbox.post({ sessionId, owner: ROOT_OWNER }, notice);
  }

  /** What the operator should know before writing, where a message will not arrive as a prompt. */
  caveatFor({ id, connected, client }: Session): string | undefined {
    if (this.routeOf(id) !== undefined) return undefined;
    return connected ? CAVEATS[client?.wake ?? 'wait'] : CAVEATS.gone;
  }

  private routeOf(id: string): PromptRoute | undefined {
    return [...this.routes].findLast(({ sessionId }) => sessionId === id)?.route;
  }
}
