import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { adapterNamed } from '../../../electron/cli/clients/registry';
import type { Turn } from './model-server';
import type { Stage } from './stage';

export const WAYS = ['alone', 'launched'] as const;
export type Way = (typeof WAYS)[number];

/** Writes a file. An object is laid over the JSON that is there. */
export function put(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  if (typeof content === 'string') {
    writeFileSync(path, content);
    return;
  }
  const earlier = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  writeFileSync(path, JSON.stringify({ ...earlier, ...content }));
}

/** One conversation with no terminal UI, in which the test makes the model's moves. */
export class Conversation {
  private constructor(
    readonly stage: Stage,
    public turn: Turn,
  ) {}

  static async start(stage: Stage, way: Way, args: string[] = [], prompt = 'Begin.') {
    const { command } = stage.client;
    const headless = adapterNamed(command).headlessArgs(prompt);
    // A subcommand's options follow it.
    const at = headless[0].startsWith('-') ? 0 : 1;
    const all = headless.toSpliced(at, 0, ...args);
    void stage.run(way === 'alone' ? [command, ...all] : stage.launchLine(all));
    return new Conversation(stage, await stage.model.next());
  }

  /** Gives what the model hears back. */
  async call(tool: string, input: object): Promise<string> {
    this.turn.answer({ tool, input });
    this.turn = await this.stage.model.next();
    return this.turn.news;
  }

  watchdeck(tool: string, input: object): Promise<string> {
    return this.call(this.stage.client.toolName(tool), input);
  }

  /** Runs `command` through each of Watchdeck's tools that takes one, and gives the results. */
  async throughEveryTool(command: string): Promise<string[]> {
    return [
      await this.watchdeck('Bash', { command }),
      await this.watchdeck('Inspect', { command }),
      await this.watchdeck('Monitor', { command, description: 'A watch' }),
      await this.watchdeck('shell', { action: 'run', input: { command, async: true } }),
      await this.watchdeck('ToolCall', { calls: [{ tool: 'Bash', input: { command } }] }),
    ];
  }

  /** Denies the card that a call raises, and gives that card. */
  async denyCardOf(call: Promise<string>) {
    const card = await this.stage.deck.nextCard();
    await this.stage.deck.call('approvals.deny', { id: card.id });
    await call;
    return card;
  }

  has(name: string): boolean {
    return existsSync(join(this.stage.deck.workspace, name));
  }
}
