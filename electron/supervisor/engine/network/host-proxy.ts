import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Endpoint } from './loopback-sockets';
import { FilteringProxy, type Router } from './proxy';
import type { Credentials } from './proxy-environment';

export interface HostProxy {
  endpoint: Endpoint;
  close(): Promise<void>;
}

/** A proxy on this machine's own loopback, for a command that has no private one. */
export async function openHostProxy(
  routerFor: (credentials: Credentials) => Router | undefined,
  wantedPort = 0,
): Promise<HostProxy> {
  const listener = createServer().listen(wantedPort, '127.0.0.1');
  await once(listener, 'listening');
  const { address, port } = listener.address() as AddressInfo;
  const proxy = new FilteringProxy(listener, routerFor);
  return { endpoint: { address, port }, close: () => proxy.close() };
}
