import type { Readable, Writable } from 'node:stream';
import { toFailure, WatchdeckError } from '@shared/errors';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  CancellationTokenSource,
  createMessageConnection,
  type DataCallback,
  Disposable,
  type Message,
  type MessageConnection,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { Emitter } from '../../supervisor/base/runtime/emitter';
import type { Dispatch } from './api';
import { readFrames } from './line-reader';

/** JSON-RPC's code for an application's own errors; `data.code` says which. */
const REFUSED = -32000;
/** Queued behind a peer's last messages, so that an answer or an acknowledgement is not dropped. */
const END_OF_STREAM = { jsonrpc: '2.0', method: '$/endOfStream' };

function writeFrame(output: Writable, message: object): Promise<void> {
  // A failed write closes the stream, and the closing is what callers hear of.
  return new Promise((resolve) => output.write(`${JSON.stringify(message)}\n`, () => resolve()));
}

class FrameReader extends AbstractMessageReader {
  constructor(private readonly start: (callback: DataCallback) => void) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    this.start(callback);
    return Disposable.create(() => {});
  }
}

class FrameWriter extends AbstractMessageWriter {
  constructor(private readonly output: Writable) {
    super();
  }

  write(message: Message): Promise<void> {
    return writeFrame(this.output, message);
  }

  end(): void {}
}

export function disconnected(): WatchdeckError {
  return new WatchdeckError('disconnected', 'The connection to the Watchdeck supervisor was lost.');
}

/** JSON-RPC over a pair of streams, with cancellation and errors that keep their codes. */
export class Channel {
  readonly closed = new Emitter();
  isClosed = false;
  private readonly connection: MessageConnection;
  private readonly serving = new Map<AbortController, Promise<unknown>>();

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    maxFrameBytes: number,
  ) {
    const reader = new FrameReader((enqueue) => {
      readFrames(input, maxFrameBytes, {
        message: (message) => enqueue(message as Message),
        refused: (refusal) => void writeFrame(output, refusal),
      });
      for (const stream of new Set([input, output])) {
        stream.on('error', () => enqueue(END_OF_STREAM));
        stream.on('close', () => enqueue(END_OF_STREAM));
      }
    });
    this.connection = createMessageConnection(reader, new FrameWriter(output));
    this.connection.onNotification(END_OF_STREAM.method, () => this.close());
    this.connection.listen();
  }

  /** How much is waiting for a peer that reads slowly. */
  get backlogBytes(): number {
    return this.output.writableLength;
  }

  serve(dispatch: Dispatch): void {
    this.connection.onRequest(async (name, input, token) => {
      const cancellation = new AbortController();
      if (token.isCancellationRequested) cancellation.abort();
      token.onCancellationRequested(() => cancellation.abort());
      const answer = dispatch(name, input, cancellation.signal);
      this.serving.set(cancellation, answer);
      try {
        return await answer;
      } catch (error) {
        const { code, message } = toFailure(error);
        return new ResponseError(REFUSED, message, { code });
      } finally {
        this.serving.delete(cancellation);
      }
    });
  }

  async request(name: string, input: object, signal?: AbortSignal): Promise<unknown> {
    const cancellation = new CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal?.addEventListener('abort', cancel);
    try {
      return await this.connection.sendRequest(name, input, cancellation.token);
    } catch (error) {
      if (error instanceof ResponseError && typeof error.data?.code === 'string') {
        throw new WatchdeckError(error.data.code, error.message);
      }
      throw this.isClosed ? disconnected() : error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Resolves once the stream has taken it. */
  async notify(name: string, payload: object): Promise<void> {
    if (!this.isClosed) await this.connection.sendNotification(name, payload);
  }

  onNotification(name: string, listener: (payload: unknown) => void): void {
    this.connection.onNotification(name, listener);
  }

  /** Reads nothing more until `destination` has room again. */
  pauseUntilDrained(destination: Writable): void {
    if (this.input.isPaused()) return;
    this.input.pause();
    destination.once('drain', () => this.input.resume());
  }

  /** Cuts short the calls in progress, lets their answers out, and closes. */
  async drain(): Promise<void> {
    for (const cancellation of this.serving.keys()) cancellation.abort();
    await Promise.allSettled(this.serving.values());
    await new Promise((resolve) => setImmediate(resolve));
    this.close();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const cancellation of this.serving.keys()) cancellation.abort();
    this.connection.dispose();
    this.output.destroy();
    this.input.destroy();
    this.closed.emit();
  }
}
