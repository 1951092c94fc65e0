import { EventEmitter } from 'node:events';
import type { Agent, Server as HttpServer, IncomingMessage, ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import {
  type PrepareRequestFunctionOpts,
  type PrepareRequestFunctionResult,
  Server as ProxyServer,
  RequestError,
} from 'proxy-chain';
import { joinSockets } from './connection';
import { type Destination, destinationOf } from './destination';
import type { Interceptor, Onward } from './interceptor';
import type { Credentials } from './proxy-environment';

// The library knows its own errors by this name, which the bundler changes.
Object.defineProperty(RequestError, 'name', { value: 'RequestError' });

/** Of one session. Each takes two of the supervisor's descriptors. */
export const MAX_CONNECTIONS = 512;

/** Node sends a body of unknown length bare after these, and in chunks after any other method. */
const UNCHUNKED_METHODS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE'];

export interface Attempt {
  destination: Destination;
  /** A CONNECT, as opposed to a plain HTTP request. */
  isTunnel: boolean;
  socket: Socket;
}

export type Route =
  | { via: 'tunnel'; socket: Socket }
  | { via: 'request'; agent: Agent; upstream?: string }
  | { via: 'interceptor'; interceptor: Interceptor; onward: Onward }
  | { via: 'nowhere'; status: 403 | 502; reason: string };

/** Decides where one command's connections go. */
export interface Router {
  route(attempt: Attempt): Promise<Route>;
}

/** The server must hear of the very destination that was judged, and not another at its address. */
function addressTo(request: IncomingMessage): void {
  const url = new URL(request.url ?? '');
  request.url = url.href;
  // Of several Host headers, only the first is passed on.
  request.rawHeaders.unshift('Host', url.host);
}

/** The far side would read a bare body as a further request, which nobody has judged. */
function requireFraming({ method = '', headers }: IncomingMessage): void {
  if (headers['transfer-encoding'] === undefined || !UNCHUNKED_METHODS.includes(method)) return;
  throw new RequestError(`Watchdeck: the body of a plain ${method} needs a Content-Length.\n`, 411);
}

/** The library hands a tunnel's client to a server, of which it uses only this event. */
function handTo(take: (near: Socket) => void): PrepareRequestFunctionResult {
  return { customConnectServer: new EventEmitter().once('connection', take) as HttpServer };
}

/** The library does not pass a plain request's response to `prepare`. */
const responses = new WeakMap<IncomingMessage, ServerResponse>();

async function prepare(
  { request, hostname, port, isHttp }: PrepareRequestFunctionOpts,
  router: Router | undefined,
): Promise<PrepareRequestFunctionResult> {
  if (router === undefined) {
    const failMsg = "Watchdeck: use the proxy in this command's own HTTPS_PROXY, secret and all.\n";
    return { requestAuthentication: true, failMsg };
  }
  const destination = destinationOf(hostname, port);
  if (destination === undefined) throw new RequestError('Watchdeck: that is no host name.\n', 400);
  requireFraming(request);

  const attempt = { destination, isTunnel: !isHttp, socket: request.socket };
  const route = await router.route(attempt);
  if (route.via === 'nowhere') throw new RequestError(`Watchdeck: ${route.reason}\n`, route.status);
  if (request.socket.destroyed) {
    if (route.via === 'tunnel') route.socket.destroy();
    throw new RequestError('The client has left.', 400);
  }
  if (route.via === 'tunnel') return handTo((near) => joinSockets(near, route.socket));
  if (route.via === 'interceptor') {
    const { interceptor, onward } = route;
    const response = responses.get(request);
    if (response === undefined) return handTo((near) => interceptor.takeTunnel(near, onward));
    interceptor.takeRequest(request, response, onward);
    // The library cannot be told that a request is taken care of, so it is left waiting.
    return new Promise(() => {});
  }
  addressTo(request);
  return { upstreamProxyUrl: route.upstream, httpAgent: route.agent };
}

/** An HTTP and CONNECT proxy that goes only where a router says. */
export class FilteringProxy {
  private readonly proxy: ProxyServer;

  /** Takes `listener` over. `routerFor` gives nothing for credentials that it does not accept. */
  constructor(listener: Server, routerFor: (credentials: Credentials) => Router | undefined) {
    this.proxy = new ProxyServer({
      authRealm: 'Watchdeck',
      prepareRequestFunction: (request) => prepare(request, routerFor(request)),
    });
    const { server } = this.proxy;
    server.maxConnections = MAX_CONNECTIONS;
    // An upload takes as long as it takes.
    server.requestTimeout = 0;
    // Node would hold the headers back until the first byte of a body, which a stream may not have.
    server.on('request', (request, response) => {
      responses.set(request, response);
      response.once('pipe', () => response.flushHeaders());
    });
    // A failure to accept, for want of descriptors, costs only that connection.
    server.on('error', () => {});
    server.listen(listener);
  }

  close(): Promise<void> {
    return this.proxy.close(true);
  }
}
