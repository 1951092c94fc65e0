import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Certificate } from './certificate';

export interface Site {
  server: Server;
  port: number;
  /** `address:port`, as a grant names it. */
  host: string;
  url: string;
  requests: IncomingMessage[];
  close(): void;
}

/** A web server on a loopback address of the host. By default it answers with that address. */
export async function startSite(
  address: `127.${string}`,
  handler: RequestListener = (_request, response) => response.end(`site ${address}\n`),
  { port: wantedPort = 0, certificate }: { port?: number; certificate?: Certificate } = {},
): Promise<Site> {
  const requests: IncomingMessage[] = [];
  const server = certificate ? createSecureServer(certificate, handler) : createServer(handler);
  server.on('request', (request) => requests.push(request));
  await once(server.listen(wantedPort, address), 'listening');
  const { port } = server.address() as AddressInfo;
  const host = `${address}:${port}`;
  const close = () => void server.close().closeAllConnections();
  return {
    server,
    port,
    host,
    url: `${certificate ? 'https' : 'http'}://${host}`,
    requests,
    close,
  };
}

/** A command that serves `text` over HTTP in its session, and prints `listening`. */
export function sessionSite(text: string, port = 3000, address = '127.0.0.1'): string {
  const serve = `http.createServer((_, response) => response.end("${text}"))`;
  return `exec node -e '${serve}.listen(${port}, "${address}", () => console.log("listening"))'`;
}
