import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { Certificate } from './certificate';

export const UPSTREAM_ADDRESS = '127.0.0.4';
/** These proxies look up no name: every destination is at this address. */
export const FAR_ADDRESS = '127.0.0.2';
const UPSTREAM_LOGIN = 'me:hunter@2';

export interface TestUpstream {
  port: number;
  /** The destinations that it was asked for, with the right login. */
  asked: string[];
}

async function listen(server: Server, asked: string[]): Promise<TestUpstream> {
  await once(server.listen(0, UPSTREAM_ADDRESS), 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, asked };
}

function relay(client: Duplex, port: number): void {
  pipeline(client, connect(port, FAR_ADDRESS), client, () => {});
}

/** An HTTP proxy, or with a certificate an HTTPS one. It answers a plain request itself. */
export function startWebUpstream(certificate?: Certificate): Promise<TestUpstream> {
  const asked: string[] = [];
  const admits = ({ headers, url }: IncomingMessage) =>
    headers['proxy-authorization'] === `Basic ${btoa(UPSTREAM_LOGIN)}` && asked.push(url);
  const server: Server = certificate ? createHttpsServer(certificate) : createHttpServer();
  server.on('request', (request, response) => {
    response.writeHead(admits(request) ? 200 : 407).end(`site ${FAR_ADDRESS}\n`);
  });
  server.on('connect', (request, client) => {
    if (!admits(request)) return client.end('HTTP/1.1 407 Who Are You\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(client, Number(request.url.split(':').at(-1)));
  });
  return listen(server, asked);
}

/** A SOCKS5 proxy that takes a password and a name. */
export function startSocksUpstream(): Promise<TestUpstream> {
  const asked: string[] = [];
  const server = createServer(async (client) => {
    const exchange = async (answer?: number[]): Promise<Buffer> => {
      if (answer) client.write(Buffer.from(answer));
      return (await once(client, 'data'))[0];
    };
    await exchange();
    const login = await exchange([5, 2]);
    const userEnd = 2 + login[1];
    if (`${login.subarray(2, userEnd)}:${login.subarray(userEnd + 1)}` !== UPSTREAM_LOGIN) {
      return client.end(Buffer.from([1, 1]));
    }
    const request = await exchange([1, 0]);
    const port = request.readUInt16BE(request.length - 2);
    asked.push(`${request.subarray(5, -2)}:${port}`);
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    relay(client, port);
  });
  return listen(server, asked);
}
