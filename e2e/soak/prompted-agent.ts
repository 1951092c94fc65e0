import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withStandInClient } from '../../electron/supervisor/features/hosting/testing/repository';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import type { Deck } from '../testing/deck';

/** A hosted stand-in for a client, which notes each prompt that is typed into it. */
export class PromptedAgent {
  private readonly sent: string[] = [];

  private constructor(
    private readonly deck: Deck,
    private readonly session_id: string,
    private readonly workspace: string,
  ) {}

  /** Resolves once it has taken a first prompt. */
  static async start(deck: Deck, name: string): Promise<PromptedAgent> {
    const workspace = join(deck.workspace, name);
    mkdirSync(workspace);
    const { session_id } = await deck.call('agents.start', {
      client: 'claude',
      workspace,
      confine: false,
      environment: withStandInClient(deck.scratch),
    });
    const agent = new PromptedAgent(deck, session_id, workspace);
    await agent.prompt();
    return agent;
  }

  async prompt(): Promise<void> {
    const text = `Prompt ${this.sent.length}`;
    this.sent.push(text);
    await this.deck.call('agents.prompt', { session_id: this.session_id, text });
    await waitFor(() => this.received().includes(text));
  }

  /** Stops the client, and checks that no prompt was lost or doubled. */
  async finish(): Promise<void> {
    const { deck, session_id } = this;
    await deck.call('agents.stop', { session_id });
    assert.deepEqual(this.received(), this.sent);
    await deck.call('sessions.close', { session_id });
  }

  private received(): string[] {
    const path = join(this.workspace, 'prompts');
    return existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [];
  }
}
