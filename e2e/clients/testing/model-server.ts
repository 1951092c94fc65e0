import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import type { Dialect, Move, Prompt } from './dialects';

const TURN_TIMEOUT_MS = 150_000;

/** One request of a client, which waits until the test says what the model does. */
export interface Turn extends Prompt {
  /** The whole request. */
  raw: string;
  answer(move: Move): void;
  /** Refuses the request as invalid. */
  fail(message: string): void;
}

/** A model whose every move the test makes. It listens on a Unix socket. */
export class ModelServer {
  /** Requests that the test has not taken yet. */
  readonly waiting: Turn[] = [];
  private readonly server = createServer((request, response) => {
    void this.receive(request, response);
  });

  /** The models of other clients that share this one's address. */
  readonly others: ModelServer[] = [];

  constructor(private readonly dialect: Dialect) {}

  async listen(socket: string): Promise<void> {
    await once(this.server.listen(socket), 'listening');
  }

  async next(isWanted: (turn: Turn) => boolean = () => true): Promise<Turn> {
    const turn = await waitFor(() => this.waiting.find(isWanted), TURN_TIMEOUT_MS);
    this.waiting.splice(this.waiting.indexOf(turn), 1);
    return turn;
  }

  close(): void {
    this.server.closeAllConnections();
    this.server.close();
  }

  private async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const other = this.others.find(({ dialect }) => dialect.path.test(request.url));
    if (other) return other.receive(request, response);
    const raw = await readText(request).catch(() => '');
    if (request.method !== 'POST' || !this.dialect.path.test(request.url) || raw === '') {
      response.writeHead(404).end();
      return;
    }
    const answer = (move: Move): void => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of this.dialect.events(move)) {
        if (event.type) response.write(`event: ${event.type}\n`);
        response.write(`data: ${JSON.stringify(event)}\n\n`);
      }
      response.end();
    };
    const fail = (message: string): void => {
      response.writeHead(400, { 'content-type': 'application/json' });
      response.end(
        JSON.stringify({ error: { type: 'invalid_request_error', code: 400, message } }),
      );
    };
    const prompt = this.dialect.read(JSON.parse(raw));
    // Clients also ask for titles and summaries, and offer no tools then.
    if (prompt.tools.length === 0) answer({ say: 'A title' });
    else this.waiting.push({ ...prompt, raw, answer, fail });
  }
}
