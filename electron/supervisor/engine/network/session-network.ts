import { once } from 'node:events';
import { type AddressInfo, createConnection, createServer, type Socket } from 'node:net';
import { messageOf } from '@shared/errors';
import type { LoopbackAddress } from '../../base/process/launch-spec';
import { LOCALHOST_ADDRESSES } from '../../base/runtime/addresses';
import { connectToAny, Forwarder } from './forwarder';
import type { Endpoint, LoopbackSockets } from './loopback-sockets';
import { FilteringProxy, type Router } from './proxy';
import { type Credentials, PROXY_ENDPOINT } from './proxy-environment';

/** A way between the host and one port of a session's loopback. */
export interface Opening {
  kind: 'proxy' | 'service' | 'published';
  /** Where a published port is on the host. */
  hostPort?: number;
  close(): void;
}

async function connectOnHost(host: string, port: number): Promise<Socket> {
  const socket = createConnection({ host, port, allowHalfOpen: true });
  await once(socket, 'connect');
  return socket;
}

/** Every opening in one loopback. Each is made when it is first wanted, and only once. */
export class SessionNetwork {
  /** By the port inside. */
  readonly openings = new Map<number, Opening>();
  private queue: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    readonly loopback: LoopbackAddress,
    private readonly sockets: LoopbackSockets,
  ) {}

  openProxy(routerFor: (credentials: Credentials) => Router | undefined): Promise<Opening> {
    return this.open('proxy', PROXY_ENDPOINT.port, async () => {
      const listener = await this.sockets.listen(this.loopback, PROXY_ENDPOINT).catch((error) => {
        throw new Error(`The proxy for its hosts cannot start: ${messageOf(error)}`);
      });
      const proxy = new FilteringProxy(listener, routerFor);
      return { close: () => void proxy.close() };
    });
  }

  /** Puts the host's `localhost:PORT` at the same place in the session. */
  openService(port: number): Promise<Opening> {
    return this.open('service', port, async () => {
      const v4 = await this.sockets
        .listen(this.loopback, { address: '127.0.0.1', port })
        .catch((error) => {
          throw new Error(
            `localhost:${port} of the host cannot be opened in this session (${messageOf(error)}). If a server of the session has that port, stop it or move it.`,
          );
        });
      // Not every machine has IPv6.
      const v6 = await this.sockets.listen(this.loopback, { address: '::1', port }).catch(() => []);
      const forwarder = new Forwarder([v4, v6].flat(), () =>
        connectToAny(LOCALHOST_ADDRESSES, (address) => connectOnHost(address, port)),
      );
      return { close: () => forwarder.close() };
    });
  }

  /** Serves a port of the session on a free port of the host's loopback. */
  publish({ address, port }: Endpoint): Promise<Opening> {
    return this.open('published', port, async () => {
      const listener = createServer().listen(0, '127.0.0.1');
      await once(listener, 'listening');
      // A server that is started again may bind another address.
      const addresses = [...new Set([address, ...LOCALHOST_ADDRESSES])];
      const forwarder = new Forwarder([listener], () =>
        connectToAny(addresses, (to) => this.sockets.connect(this.loopback, { address: to, port })),
      );
      const hostPort = (listener.address() as AddressInfo).port;
      return { hostPort, close: () => forwarder.close() };
    });
  }

  closePort(port: number): void {
    this.openings.get(port)?.close();
    this.openings.delete(port);
  }

  close(): void {
    this.isClosed = true;
    for (const port of [...this.openings.keys()]) this.closePort(port);
  }

  /** One at a time, so that commands which start together share what the first one opens. */
  private open(
    kind: Opening['kind'],
    port: number,
    make: () => Promise<Omit<Opening, 'kind'>>,
  ): Promise<Opening> {
    const opened = this.queue.then(async () => {
      const existing = this.openings.get(port);
      if (existing?.kind === kind) return existing;
      const opening = { kind, ...(await make()) };
      // What is left of a published port whose server has gone.
      this.closePort(port);
      this.openings.set(port, opening);
      if (this.isClosed) this.closePort(port);
      return opening;
    });
    this.queue = opened.catch(() => {});
    return opened;
  }
}
