import type { Readable, Writable } from 'node:stream';
import { toFailure, WatchdeckError } from '@shared/errors';
import { Emitter } from '../../supervisor/base/runtime/emitter';
import type { Dispatch } from './api';
import { readFrames } from './line-reader';

/** A request has a method and an id, a notification only a method, and an answer only an id. */
interface Message {
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string; data?: { code?: unknown } };
}

interface Caller {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

interface Served {
  id: Message['id'];
  cancellation: AbortController;
  answered: Promise<unknown>;
}

/** JSON-RPC's code for an application's own errors; `data.code` says which. */
const REFUSED = -32000;
const CANCEL = '$/cancelRequest';
/** Queued behind a peer's last messages, so that an answer or an acknowledgement is not dropped. */
const END_OF_STREAM: Message = {};

function writeFrame(output: Writable, message: object): Promise<void> {
  const frame = `${JSON.stringify(message)}\n`;
  // A failed write closes the stream, and the closing is what callers hear of.
  return new Promise((resolve) => output.write(frame, () => resolve()));
}

async function refuseRequest(name: string): Promise<never> {
  throw new WatchdeckError('unknown_method', `This end has no method "${name}".`);
}

export function disconnected(): WatchdeckError {
  return new WatchdeckError('disconnected', 'The connection to the Watchdeck supervisor was lost.');
}

/**
 * JSON-RPC over a pair of streams, with cancellation and errors that keep their codes. It uses no
 * library, as every `watchdeck run` and every hook would have to load it.
 */
export class Channel {
  readonly closed = new Emitter();
  isClosed = false;
  private dispatch: Dispatch = refuseRequest;
  private readonly listeners = new Map<string, (payload: unknown) => void>();
  private readonly awaited = new Map<Message['id'], Caller>();
  private readonly serving = new Set<Served>();
  private readonly arrived: Message[] = [];
  private readonly cancelledEarly = new WeakSet<Message>();
  private isHandling = false;
  private nextId = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    maxFrameBytes: number,
  ) {
    readFrames(input, maxFrameBytes, {
      message: (message) => this.receive(message),
      refused: (refusal) => void writeFrame(output, refusal),
    });
    for (const stream of new Set([input, output])) {
      stream.on('error', () => this.receive(END_OF_STREAM));
      stream.on('close', () => this.receive(END_OF_STREAM));
    }
  }

  /** How much is waiting for a peer that reads slowly. */
  get backlogBytes(): number {
    return this.output.writableLength;
  }

  serve(dispatch: Dispatch): void {
    this.dispatch = async (name, input, signal): Promise<unknown> => dispatch(name, input, signal);
  }

  async request(name: string, input: object, signal?: AbortSignal): Promise<unknown> {
    if (this.isClosed) throw disconnected();
    const id = this.nextId;
    this.nextId += 1;
    const cancel = (): void => void this.notify(CANCEL, { id });
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.awaited.set(id, { resolve, reject });
        void this.send({ id, method: name, params: input });
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Resolves once the stream has taken it. */
  async notify(name: string, payload: object): Promise<void> {
    if (!this.isClosed) await this.send({ method: name, params: payload });
  }

  onNotification(name: string, listener: (payload: unknown) => void): void {
    this.listeners.set(name, listener);
  }

  /** Reads nothing more until `destination` has room again. */
  pauseUntilDrained(destination: Writable): void {
    if (this.input.isPaused()) return;
    this.input.pause();
    destination.once('drain', () => this.input.resume());
  }

  /** Cuts short the calls in progress, lets their answers out, and closes. */
  async drain(): Promise<void> {
    this.abortServing();
    await Promise.allSettled([...this.serving].map(({ answered }) => answered));
    await new Promise((resolve) => setImmediate(resolve));
    this.close();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.abortServing();
    for (const { reject } of this.awaited.values()) reject(disconnected());
    this.awaited.clear();
    this.output.destroy();
    this.input.destroy();
    this.closed.emit();
  }

  private abortServing(): void {
    for (const { cancellation } of this.serving) cancellation.abort();
  }

  private send(message: Message): Promise<void> {
    return writeFrame(this.output, { jsonrpc: '2.0', ...message });
  }

  private receive(message: Message): void {
    if (message.method === CANCEL) {
      this.cancel((message.params as Message | undefined)?.id);
      return;
    }
    this.arrived.push(message);
    if (!this.isHandling) this.handleNext();
  }

  private cancel(id: Message['id']): void {
    for (const call of this.serving) if (call.id === id) call.cancellation.abort();
    const waiting = this.arrived.find((message) => message.method && message.id === id);
    if (waiting !== undefined) this.cancelledEarly.add(waiting);
  }

  /** One message in each turn of the event loop, so whoever awaited it acts before the next. */
  private handleNext(): void {
    const message = this.isClosed ? undefined : this.arrived.shift();
    this.isHandling = message !== undefined;
    if (message === undefined) return;
    setImmediate(() => this.handleNext());
    if (message === END_OF_STREAM) this.close();
    else if (typeof message.method !== 'string') this.takeAnswer(message);
    else if (message.id === undefined) this.listeners.get(message.method)?.(message.params);
    else this.takeRequest(message.method, message);
  }

  private takeAnswer({ id, result, error }: Message): void {
    const caller = this.awaited.get(id);
    this.awaited.delete(id);
    if (!error) caller?.resolve(result);
    else if (typeof error.data?.code !== 'string') caller?.reject(new Error(error.message));
    else caller?.reject(new WatchdeckError(error.data.code, error.message));
  }

  private takeRequest(name: string, request: Message): void {
    const { id, params } = request;
    const cancellation = new AbortController();
    if (this.cancelledEarly.has(request)) cancellation.abort();
    const answered = this.dispatch(name, params, cancellation.signal)
      .then((result) => void this.send({ id, result: result ?? null }))
      .catch((cause: unknown) => {
        const { code, message } = toFailure(cause);
        void this.send({ id, error: { code: REFUSED, message, data: { code } } });
      })
      .finally(() => this.serving.delete(call));
    const call = { id, cancellation, answered };
    this.serving.add(call);
  }
}
