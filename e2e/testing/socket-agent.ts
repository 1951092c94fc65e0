import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { InputOf } from '@shared/api/operator-api';
import type { Client } from '@shared/session';
import type { AgentReport, ClientPrompt } from '@shared/turn';
import { AgentClient } from '../../electron/gateway/agent-client';
import type { Result } from './agent';
import type { Deck } from './deck';

export interface SocketAgentOptions extends Partial<InputOf<'sessions.create'>> {
  client?: Client;
}

/** An agent straight on the agent socket: it needs no bridge process, and can be a sub-agent. */
export class SocketAgent {
  private constructor(
    private readonly connection: AgentClient,
    private readonly owner = '/root',
  ) {}

  /** In a new session of this name, whose workspace is `~/code/NAME`. */
  static async start(deck: Deck, name: string, { client, ...options }: SocketAgentOptions = {}) {
    const workspace = join(deck.scratch.home, 'code', name);
    mkdirSync(workspace, { recursive: true });
    const session_id = await deck.session({ name, workspace, ...options });
    const attachment = { session_id, workspace, client, budget_ms: 120_000 };
    return new SocketAgent(await AgentClient.attach(deck.places, attachment));
  }

  get session() {
    return this.connection.session;
  }

  as(owner: string) {
    return new SocketAgent(this.connection, owner);
  }

  async call(tool: string, input: object = {}): Promise<Result> {
    const result = await this.connection.request('agent.call', { tool, input, owner: this.owner });
    await this.connection.acknowledge(result.receipt, true);
    return { ...result.facts, text: result.text, isError: result.is_error };
  }

  bash(command: string, input: object = {}) {
    return this.call('Bash', { command, yield_time_ms: 30_000, ...input });
  }

  background(command: string, input: object = {}) {
    return this.bash(command, { yield_time_ms: 250, ...input });
  }

  /** A call that waits on a card. Nobody need await it, as the card may never be answered. */
  ask(command: string, permissions: object) {
    const result = this.bash(command, permissions);
    result.catch(() => {});
    return result;
  }

  report(report: AgentReport) {
    return this.connection.request('agent.report', { report });
  }

  /** The client's own prompt. Nobody need await it, as it may never be answered. */
  prompt(prompt: ClientPrompt) {
    const answer = this.connection.request('agent.ask', { prompt });
    answer.catch(() => {});
    return answer;
  }

  /** As when a sub-agent's task is over. */
  depart() {
    return this.connection.request('agent.depart', { owner: this.owner });
  }

  close() {
    this.connection.channel.close();
  }
}
