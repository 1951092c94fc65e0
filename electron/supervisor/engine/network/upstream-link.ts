import { once } from 'node:events';
import { request } from 'node:http';
import { isIP, type Socket } from 'node:net';
import * as tls from 'node:tls';
import { SocksClient } from 'socks';
import type { Resolver } from '../../base/runtime/addresses';
import type { Environment } from '../sessions/environment';
import { connectTo } from './connection';
import type { Destination } from './destination';
import { contextTrusting, trustedAuthorities } from './trusted-authorities';
import type { Upstream } from './upstream';

async function tunnelByConnect(
  socket: Socket,
  { login }: Upstream,
  { text }: Destination,
): Promise<void> {
  const secret = login && Buffer.from(`${login.username}:${login.password}`).toString('base64');
  const headers = { host: text, ...(secret && { 'proxy-authorization': `Basic ${secret}` }) };
  const asking = request({
    method: 'CONNECT',
    path: text,
    headers,
    createConnection: () => socket,
  });
  const [{ statusCode, statusMessage }, , head] = await once(asking.end(), 'connect');
  if (statusCode !== 200) throw new Error(`it answered ${statusCode} ${statusMessage}`);
  socket.unshift(head);
}

async function tunnelBySocks(
  socket: Socket,
  upstream: Upstream,
  { host, port }: Destination,
): Promise<void> {
  const { protocol, login } = upstream;
  await SocksClient.createConnection({
    command: 'connect',
    destination: { host, port },
    existing_socket: socket,
    proxy: {
      type: protocol === 'socks4' ? 4 : 5,
      host: upstream.host,
      port: upstream.port,
      userId: login?.username,
      password: login?.password,
    },
  });
}

/** Makes connections to the user's own proxy, and through it. */
export class UpstreamLink {
  private trust: Promise<tls.SecureContext> | undefined;

  constructor(
    private readonly env: Environment,
    private readonly resolver: Resolver,
    private readonly signal: AbortSignal,
  ) {}

  async connect({ protocol, host, port }: Upstream): Promise<Socket> {
    const addresses = isIP(host) ? [host] : await this.resolver(host);
    const dial = (): Promise<Socket> =>
      connectTo({ host, port, addresses }, { signal: this.signal });
    if (protocol !== 'https') return dial();

    this.trust ??= trustedAuthorities(this.env).then(contextTrusting);
    const secureContext = await this.trust;
    const servername = isIP(host) ? undefined : host;
    const secure = tls.connect({ socket: await dial(), host, servername, secureContext });
    secure.on('error', () => {});
    await once(secure, 'secureConnect');
    return secure;
  }

  /** The proxy gets the name, and makes its own lookup. */
  async tunnel(upstream: Upstream, destination: Destination): Promise<Socket> {
    const socket = await this.connect(upstream);
    const ask = upstream.protocol.startsWith('socks') ? tunnelBySocks : tunnelByConnect;
    await ask(socket, upstream, destination).catch((error: unknown) => {
      socket.destroy();
      throw error;
    });
    return socket;
  }
}
