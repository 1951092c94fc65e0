import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENT_NAMES, type ClientName } from '@shared/clients';
import { onTestFinished } from 'vitest';
import { AgentClient, type Attachment } from '../../../electron/gateway/agent-client';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import { Deck } from '../../testing/deck';

const STAND_IN = '#!/bin/sh\n[ "$1" = --version ] && { echo 999.0.0; exit; }\nexec bash --norc\n';

/** A world in which every agent client is a shell. */
export async function deckWithShells(config?: string): Promise<Deck> {
  const deck = await Deck.start(config);
  onTestFinished(() => deck.dispose());
  const bin = join(deck.scratch.root, 'bin');
  mkdirSync(bin);
  for (const name of CLIENT_NAMES) writeFileSync(join(bin, name), STAND_IN, { mode: 0o755 });
  deck.env.PATH = `${bin}:${deck.env.PATH}`;
  return deck;
}

/** Saves a file of the scratch HOME as editors do, by a rename. */
export function saveInHome(deck: Deck, name: string, text: string): void {
  const path = join(deck.scratch.home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.draft`, text);
  renameSync(`${path}.draft`, path);
}

export function readInHome(deck: Deck, name: string): string {
  return readFileSync(join(deck.scratch.home, name), 'utf8');
}

/** Stands in for a confined client, and does whatever the test types. */
export class ConfinedShell {
  private output = '';
  /** Settles once all that holds its output has ended. */
  readonly exited: Promise<number>;

  private constructor(
    private readonly deck: Deck,
    readonly launch: ChildProcess,
  ) {
    for (const stream of [launch.stdout, launch.stderr]) {
      stream.on('data', (bytes) => {
        this.output += bytes;
      });
    }
    this.exited = once(launch, 'close').then(([status]) => status);
  }

  static async start(deck: Deck, client: ClientName, options = ['--confine'], cwd?: string) {
    const shell = new ConfinedShell(deck, deck.spawn(['launch', client, ...options], cwd));
    onTestFinished(() => void shell.launch.kill('SIGKILL'));
    await shell.run('true');
    return shell;
  }

  /** Gives what the line printed. */
  async run(line: string): Promise<string> {
    this.output = '';
    this.launch.stdin.write(`{ ${line}\n} 2>&1 </dev/null; echo '<done>'\n`);
    await waitFor(() => this.output.endsWith('<done>\n') || this.launch.exitCode !== null);
    if (this.launch.exitCode !== null) throw new Error(`The launch ended: ${this.output}`);
    return this.output.slice(0, -'<done>\n'.length).trim();
  }

  /** Those of `paths` that it can write. */
  async writable(...paths: string[]): Promise<string[]> {
    const attempts = paths.map((path) => `(: >> ${path}) 2>/dev/null && echo '${path}'`);
    return (await this.run(attempts.join('; '))).split('\n').filter(Boolean);
  }

  /** Connects to the socket that the only confined client has in the agent socket's place. */
  async attach(attachment: Partial<Attachment> = {}): Promise<AgentClient> {
    const { places, workspace } = this.deck;
    const [launch] = readdirSync(places.runtime).filter((name) => /^[0-9a-f]{16}$/.test(name));
    const agentSocket = join(places.runtime, launch, 'agent.sock');
    const client = await AgentClient.attach(
      { ...places, agentSocket },
      { workspace, ...attachment },
    );
    onTestFinished(() => client.channel.close());
    return client;
  }

  /** Gives the launch's exit status. */
  end(lastLine = 'exit 0'): Promise<number> {
    this.launch.stdin.end(`${lastLine}\n`);
    return this.exited;
  }
}
