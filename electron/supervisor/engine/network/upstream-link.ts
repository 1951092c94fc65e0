import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { isIP, type Socket } from 'node:net';
import * as tls from 'node:tls';
import { SocksClient } from 'socks';
import type { Resolver } from '../../base/runtime/addresses';
import type { Environment } from '../sessions/environment';
import { connectTo } from './connection';
import type { Destination } from './destination';
import type { Upstream } from './upstream';

/** The files in which the user's own tools find a company's certificate authority. */
const AUTHORITY_VARIABLES = ['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS'];

/** Electron's Node has it, and the types of the oldest supported Node do not. */
const { getCACertificates } = tls as unknown as { getCACertificates(store: string): string[] };

async function trustOf(env: Environment): Promise<tls.SecureContext> {
  const paths = AUTHORITY_VARIABLES.flatMap((name) => env[name] || []);
  const files = await Promise.all(paths.map((path) => readFile(path, 'utf8').catch(() => '')));
  const known = ['default', 'system'].flatMap((store) => getCACertificates(store));
  return tls.createSecureContext({ ca: [...new Set([...known, ...files])].filter(Boolean) });
}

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

    this.trust ??= trustOf(this.env);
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
