import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../../base/runtime/places';
import { type HostProxy, openHostProxy } from './host-proxy';
import type { Endpoint } from './loopback-sockets';
import type { Router } from './proxy';
import type { Credentials } from './proxy-environment';

/**
 * One proxy for all sessions, where they have no loopbacks of their own. It takes the same port
 * after a restart, because a durable job has that port in its variables and its sandbox.
 */
export class SharedProxy {
  /** Another program had taken the port of the run before. */
  isMoved = false;
  private opening: Promise<HostProxy> | undefined;

  constructor(
    private readonly places: Places,
    private readonly routerFor: (credentials: Credentials) => Router | undefined,
  ) {}

  async open(): Promise<Endpoint> {
    this.opening ??= this.listen().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    return (await this.opening).endpoint;
  }

  close(): void {
    // One that never opened has nothing to close.
    this.opening?.then((proxy) => proxy.close()).catch(() => {});
  }

  private async listen(): Promise<HostProxy> {
    const record = join(this.places.state, 'proxy-port');
    const last = existsSync(record) ? Number(readFileSync(record, 'utf8')) : 0;
    const proxy = await openHostProxy(this.routerFor, last).catch(() => {
      this.isMoved = true;
      return openHostProxy(this.routerFor);
    });
    writeFileSync(record, String(proxy.endpoint.port), { mode: 0o600 });
    return proxy;
  }
}
