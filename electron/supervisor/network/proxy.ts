import type { Agent, IncomingMessage } from 'node:http';
import { isIP, type LookupFunction, type Server, type Socket } from 'node:net';
import {
  type PrepareRequestFunctionOpts,
  type PrepareRequestFunctionResult,
  Server as ProxyServer,
  RequestError,
} from 'proxy-chain';
import { type Destination, destinationOf } from './destination';
import type { Credentials } from './proxy-environment';

// The library knows its own errors by this name, which the bundler changes.
Object.defineProperty(RequestError, 'name', { value: 'RequestError' });

/** Of one session. Each takes two of the supervisor's descriptors. */
export const MAX_CONNECTIONS = 512;

export interface Attempt {
  destination: Destination;
  /** A CONNECT, as opposed to a plain HTTP request. */
  isTunnel: boolean;
  socket: Socket;
}

export type Route =
  | { via: 'direct'; addresses: string[]; agent: Agent }
  | { via: 'upstream'; url: string; agent: Agent }
  | { via: 'nowhere'; status: 403 | 502; reason: string };

/** Decides where one command's connections go. */
export interface Router {
  route(attempt: Attempt): Promise<Route>;
}

/** Answers with the addresses that were checked, so that no second lookup can give others. */
function pinnedLookup(addresses: string[]): LookupFunction {
  const entries = addresses.map((address) => ({ address, family: isIP(address) }));
  const [first = ''] = addresses;
  return (_name, options, callback) =>
    process.nextTick(() =>
      options.all ? callback(null, entries) : callback(null, first, isIP(first)),
    );
}

/** The server must hear of the very destination that was judged, and not another at its address. */
function addressTo(request: IncomingMessage, { destination, isTunnel }: Attempt): void {
  if (isTunnel) {
    request.url = destination.text;
    return;
  }
  const url = new URL(request.url ?? '');
  request.url = url.href;
  // Of several Host headers, only the first is passed on.
  request.rawHeaders.unshift('Host', url.host);
}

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

  const attempt = { destination, isTunnel: !isHttp, socket: request.socket };
  const route = await router.route(attempt);
  if (route.via === 'nowhere') throw new RequestError(`Watchdeck: ${route.reason}\n`, route.status);
  if (request.socket.destroyed) throw new RequestError('The client has left.', 400);
  addressTo(request, attempt);
  if (route.via === 'upstream') return { upstreamProxyUrl: route.url, httpAgent: route.agent };
  const dnsLookup = pinnedLookup(route.addresses) as PrepareRequestFunctionResult['dnsLookup'];
  return { dnsLookup, httpAgent: route.agent };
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
    // A failure to accept, for want of descriptors, costs only that connection.
    server.on('error', () => {});
    server.listen(listener);
  }

  close(): Promise<void> {
    return this.proxy.close(true);
  }
}
