import { type AgentState, ROOT_OWNER, type Session, type Tokens } from '@shared/session';
import type { TurnDetail, TurnEnding } from '@shared/turn';
import { randomId } from '../../base/runtime/ids';
import { ClientPrompts } from './client-prompts';
import { ClientTools, EDIT_ID_LENGTH } from './client-tools';
import type { Observers, Turn } from './observers';
import { type AgentParts, keptText } from './parts';
import { lastMessageFrom, titleFrom } from './session-words';
import type { TurnItems } from './turn-items';

const TURN_ID_LENGTH = EDIT_ID_LENGTH + 1;

export interface TurnEnd {
  ending: TurnEnding;
  message?: string | undefined;
  tokens?: Tokens | undefined;
}

function sum(one: Tokens | undefined, other: Tokens): Tokens {
  return { input: (one?.input ?? 0) + other.input, output: (one?.output ?? 0) + other.output };
}

/** One session's agent: its turn, its client's tools and prompts, and the state that they add up to. */
export class FollowedAgent {
  readonly tools: ClientTools;
  readonly prompts: ClientPrompts;
  turn: Turn | undefined;
  /** Its state, leaving aside whether it asks. */
  phase: Exclude<AgentState, 'asking'> = 'unknown';
  private refreshing: NodeJS.Immediate | undefined;

  constructor(
    private readonly sessionId: string,
    private readonly parts: AgentParts,
    private readonly observers: Observers,
    private readonly items: TurnItems,
  ) {
    this.tools = new ClientTools(parts, observers);
    this.prompts = new ClientPrompts(parts);
    this.prompts.changed.on(() => this.refresh());
    // The client waits for the gate's answer, so that goes out before the session is stored.
    this.tools.changed.on(() => this.refreshSoon());
  }

  private get session(): Session {
    return this.parts.sessions.get(this.sessionId);
  }

  /** A prompt that comes in mid-turn joins that turn. */
  prompt(given: string | undefined): void {
    const isNew = this.turn === undefined;
    const turn = this.turn ?? { id: randomId(TURN_ID_LENGTH), sessionId: this.sessionId };
    this.turn = turn;
    this.phase = 'working';
    const text = keptText(this.parts.services, given);
    const by = given === undefined ? 'client' : 'operator';
    if (isNew || given !== undefined) this.record({ kind: 'prompt', turn_id: turn.id, by, text });
    this.items.clear(this.sessionId);
    this.refresh({ title: this.session.title ?? titleFrom(text) });
    if (isNew) void this.observers.tell((observer) => observer.turnStarted?.(turn));
  }

  /** The root agent acts, so it is in a turn, whether or not that was reported. */
  resume(): void {
    if (this.phase !== 'working') this.prompt(undefined);
  }

  endTurn({ ending, message, tokens }: TurnEnd): void {
    const { turn, session } = this;
    if (turn === undefined) return;
    // A sub-agent in the background outlives a turn that ends in the usual way.
    this.withdraw(ending === 'finished' ? ROOT_OWNER : undefined);
    this.turn = undefined;
    this.phase = ending === 'finished' ? 'finished' : 'idle';
    const text = keptText(this.parts.services, message);
    this.record({ kind: 'turn_end', turn_id: turn.id, ending, text, tokens });
    this.refresh({
      ...(ending === 'finished' && { last_message: lastMessageFrom(text) }),
      ...(tokens && { tokens: sum(session.tokens, tokens) }),
    });
    this.items.announce(session, { id: turn.id, ending, message });
    void this.observers.tell((observer) => observer.turnEnded?.(turn, ending));
  }

  /** Its client has gone or can no longer report, or its session was closed. */
  leave(phase: 'gone' | 'unknown' = 'gone'): void {
    this.endTurn({ ending: 'lost' });
    this.withdraw();
    this.enter(phase);
  }

  enter(phase: FollowedAgent['phase']): void {
    this.phase = phase;
    this.refresh();
  }

  /** Closes the calls and prompts of one owner, or of all. */
  withdraw(owner?: string): void {
    this.tools.abandonAll(owner);
    this.prompts.withdraw(({ caller }) => owner === undefined || caller.owner === owner);
  }

  refreshSoon(): void {
    this.refreshing ??= setImmediate(() => this.refresh());
  }

  dispose(): void {
    clearImmediate(this.refreshing);
    this.refreshing = undefined;
  }

  private refresh(changes: Partial<Session> = {}): void {
    this.dispose();
    const { sessions, services } = this.parts;
    const next = { ...changes, agent_state: this.state(), doing: this.tools.doing };
    services.database.attempt(() => {
      const session: Record<string, unknown> = this.session;
      const differs = Object.entries(next).some(([key, value]) => session[key] !== value);
      if (differs) sessions.update(this.sessionId, next);
    });
  }

  private state(): AgentState {
    if (this.prompts.isAsking) return 'asking';
    if (this.phase !== 'working') return this.phase;
    const cards = this.parts.approvals.inbox.list();
    return cards.some(({ session_id }) => session_id === this.sessionId) ? 'asking' : 'working';
  }

  private record(detail: TurnDetail): void {
    const { services, transcript } = this.parts;
    const caller = { sessionId: this.sessionId, owner: ROOT_OWNER };
    services.database.attempt(() => transcript.append(caller, detail));
  }
}
