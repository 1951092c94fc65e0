import type { OperatorEvent } from '@shared/api/events';
import type { TurnRecord } from '@shared/audit/turn-records';
import { ROOT_OWNER, type Session } from '@shared/session';
import type {
  AgentReport,
  ClientPrompt,
  ClientToolCall,
  GateAnswer,
  PromptAnswer,
} from '@shared/turn';
import { TurnStore } from '../../base/history/turn-store';
import type { Caller } from '../../base/runtime/caller';
import { Scope } from '../../base/runtime/scope';
import { RECONNECT_GRACE_MS } from '../../engine/presence/presence';
import { Bridges } from './bridges';
import { FollowedAgent } from './followed-agent';
import { type AgentObserver, Observers, type Turn } from './observers';
import { OperatorMessages } from './operator-messages';
import type { AgentParts } from './parts';
import { forgetWordsOf } from './session-words';
import { TurnItems } from './turn-items';

/** Follows each agent through its turns, from what its client reports. */
export class Agents {
  readonly messages: OperatorMessages;
  readonly bridges: Bridges;
  private readonly observers = new Observers();
  private readonly items: TurnItems;
  private readonly agents = new Map<string, FollowedAgent>();
  /** The sessions that had a client when they last changed. */
  private readonly connected = new Set<string>();
  /** The sessions whose client Watchdeck is ending on purpose. */
  private readonly stopping = new Set<string>();
  private readonly subscriptions = new Scope();

  constructor(private readonly parts: AgentParts) {
    const { sessions, services } = parts;
    this.messages = new OperatorMessages(parts);
    this.items = new TurnItems(parts, this.messages);
    this.bridges = new Bridges(services.clock, (id) => this.loseTrack(id));
    this.subscriptions.add(() => this.bridges.dispose());
    for (const session of sessions.recent()) this.recover(session);
    this.subscriptions.add(services.bus.subscribe(({ event }) => this.follow(event)));
    this.subscriptions.add(this.messages.changed.on((id) => this.refreshItems(id)));
  }

  /** Gives the way to stop observing. */
  observe(observer: AgentObserver): () => void {
    return this.observers.add(observer);
  }

  turnOf(sessionId: string): Turn | undefined {
    return this.agents.get(sessionId)?.turn;
  }

  /** Whether its client could be at its prompt. A notice does not count, as it may be out of date. */
  isBetweenTurns(sessionId: string): boolean {
    const agent = this.agents.get(sessionId);
    return agent === undefined || (agent.phase !== 'working' && !agent.prompts.isAnswerable);
  }

  /** `stop` ends the session's client, so a turn that this cuts short is no cause for an alert. */
  async interruptBy(sessionId: string, stop: () => Promise<void>): Promise<void> {
    this.stopping.add(sessionId);
    await stop().finally(() => this.stopping.delete(sessionId));
    this.agents.get(sessionId)?.endTurn({ ending: 'interrupted' });
  }

  /** For a client that cannot have outlived the last supervisor. */
  noteGone(sessionId: string): void {
    this.agents.get(sessionId)?.leave();
  }

  async report(caller: Caller, report: AgentReport): Promise<void> {
    const agent = this.agentOf(caller);
    const isRoot = caller.owner === ROOT_OWNER;
    switch (report.kind) {
      case 'ready':
        if (agent.turn === undefined && agent.phase !== 'finished') agent.enter('idle');
        return;
      case 'prompt':
        if (isRoot) agent.prompt(report.text);
        return this.withdrawNotices(agent, caller);
      case 'waiting':
        this.withdrawNotices(agent, caller);
        return void agent.prompts.show(caller, report);
      case 'tool_end':
        agent.prompts.withdraw(({ prompt }) => prompt.call_id === report.call_id);
        this.withdrawNotices(agent, caller);
        return agent.tools.end(report.call_id, report.error);
      case 'turn_end':
        if (!isRoot) return this.depart(caller);
        // Another hook can send the agent back to work after a stop, with no prompt.
        if (report.ending === 'finished' && report.message) agent.resume();
        return agent.endTurn({ ...report, ending: report.ending ?? 'finished' });
    }
  }

  /** Answers once the call may go ahead, which may be after a card or a pause. */
  beforeTool(caller: Caller, call: ClientToolCall, signal: AbortSignal): Promise<GateAnswer> {
    const agent = this.agentOf(caller);
    if (caller.owner === ROOT_OWNER) agent.resume();
    this.withdrawNotices(agent, caller);
    return agent.tools.begin(caller, agent.turn?.id, call, signal);
  }

  /** Gives null where the prompt was settled elsewhere. */
  async ask(
    caller: Caller,
    prompt: ClientPrompt,
    signal: AbortSignal,
  ): Promise<PromptAnswer | null> {
    const agent = this.agentOf(caller);
    if (caller.owner === ROOT_OWNER) agent.resume();
    if (prompt.kind === 'permission' && agent.tools.isAllowedByOperator(prompt.call_id)) {
      return { verb: 'approve' };
    }
    return agent.prompts.show(caller, prompt, signal);
  }

  /** A sub-agent has left, so its open calls and prompts are over. */
  depart({ sessionId, owner }: Caller): void {
    if (owner !== ROOT_OWNER) this.agents.get(sessionId)?.withdraw(owner);
  }

  /** The agent calls one of Watchdeck's tools, so a prompt about that call has been answered. */
  noteCall(caller: Caller, input: unknown): void {
    const agent = this.agents.get(caller.sessionId);
    if (agent === undefined) return;
    if (agent.turn !== undefined && caller.owner === ROOT_OWNER) agent.resume();
    const command = (input as { command?: unknown } | null | undefined)?.command;
    agent.prompts.withdraw(({ prompt }) => prompt.kind === 'permission' && prompt.text === command);
    this.withdrawNotices(agent, caller);
  }

  /** A clean-up has removed this row's text, so its copies go too. */
  forgetWordsOf(record: TurnRecord): void {
    forgetWordsOf(this.parts, record);
    if (record.detail.kind === 'turn_end') this.items.forgetWordsOf(record.detail.turn_id);
  }

  forgetSession(id: string): void {
    this.items.clear(id);
    if (this.parts.sessions.isOpen(id)) this.agents.get(id)?.dispose();
    else this.agents.get(id)?.leave();
    this.agents.delete(id);
    this.connected.delete(id);
  }

  /** Comes before the connections close, as a shutdown is not the death of every agent. */
  stopFollowing(): Promise<void> {
    return this.subscriptions.dispose();
  }

  dispose(): void {
    for (const agent of this.agents.values()) {
      agent.withdraw();
      agent.dispose();
    }
  }

  private agentOf(caller: Caller): FollowedAgent {
    this.parts.sessions.touch(caller);
    return this.agentIn(caller.sessionId);
  }

  private agentIn(sessionId: string): FollowedAgent {
    const { parts, observers, items } = this;
    const agent =
      this.agents.get(sessionId) ?? new FollowedAgent(sessionId, parts, observers, items);
    this.agents.set(sessionId, agent);
    return agent;
  }

  /** Nothing says when a prompt that is only in the terminal was answered, but for the next step. */
  private withdrawNotices(agent: FollowedAgent, { owner }: Caller): void {
    agent.prompts.withdraw(
      ({ prompt, caller }) => prompt.kind === 'waiting' && caller.owner === owner,
    );
  }

  /** What an agent did while the supervisor was away is unknown, until it reports again. */
  private recover({ id, agent_state, closed_at }: Session): void {
    if (closed_at !== undefined || agent_state === undefined || agent_state === 'gone') return;
    const { services } = this.parts;
    const agent = this.agentIn(id);
    const turnId = new TurnStore(services.database).openTurnId(id);
    agent.turn = turnId === undefined ? undefined : { id: turnId, sessionId: id };
    agent.enter(agent_state === 'finished' || agent_state === 'idle' ? agent_state : 'unknown');
    const timer = services.clock.after(RECONNECT_GRACE_MS, () => {
      if (!this.connected.has(id)) this.agents.get(id)?.leave();
    });
    this.subscriptions.add(() => timer.cancel());
  }

  private follow(event: OperatorEvent): void {
    if (event.type === 'card' || event.type === 'card_closed') {
      for (const agent of this.agents.values()) if (agent.turn) agent.refreshSoon();
    }
    if (event.type !== 'session') return;
    const { id, connected } = event.session;
    // Deferred, so that the operator hears of this change before those that follow from it.
    if (connected !== this.connected.has(id)) queueMicrotask(() => this.followPresence(id));
  }

  private followPresence(id: string): void {
    const { sessions } = this.parts;
    if (!sessions.isOpen(id)) return;
    const session = sessions.get(id);
    if (session.connected === this.connected.has(id)) return;
    const agent = this.agentIn(id);
    if (session.connected) {
      this.connected.add(id);
      agent.enter(agent.phase === 'gone' ? 'unknown' : agent.phase);
    } else {
      this.connected.delete(id);
      this.bridges.forgive(id);
      if (this.stopping.has(id)) agent.endTurn({ ending: 'interrupted' });
      const name = session.client?.name ?? 'The agent';
      const text = `${name} went away in the middle of a turn.`;
      if (agent.turn) this.items.alert(session, agent.turn.id, text);
      agent.leave();
    }
    this.refreshItems(id);
  }

  /** The client is still there, but nothing tells of its turns any more. */
  private loseTrack(id: string): void {
    const agent = this.agents.get(id);
    if (agent === undefined || !this.connected.has(id)) return;
    const session = this.parts.sessions.get(id);
    const name = session.client?.name ?? 'The agent';
    const text = `${name} lost its bridge to Watchdeck in the middle of a turn. Its commands and file tools may be refused until you reconnect its MCP server or start it again.`;
    if (agent.turn) this.items.alert(session, agent.turn.id, text);
    agent.leave('unknown');
  }

  private refreshItems(id: string): void {
    const { sessions } = this.parts;
    if (sessions.isOpen(id)) this.items.refresh(sessions.get(id));
  }
}
