import { isDeepStrictEqual } from 'node:util';
import type { HostBook, RemoteHost } from './host-book';
import type { Dial } from './host-connection';
import type { HostHub } from './host-hub';

/** Keeps the hub's remote hosts the same as the book's. */
export class BookFollower {
  private readonly attached = new Map<string, RemoteHost>();

  constructor(
    readonly book: HostBook,
    private readonly hub: HostHub,
    private readonly dial: (host: RemoteHost, signal: AbortSignal) => ReturnType<Dial>,
  ) {}

  /** Throws where the book is invalid, and then the hosts stay as they are. */
  sync(): void {
    const hosts = this.book.list();
    for (const name of this.attached.keys()) {
      if (hosts.some((host) => host.name === name)) continue;
      this.attached.delete(name);
      this.hub.remove(name);
    }
    for (const host of hosts) {
      const before = this.attached.get(host.name);
      if (isDeepStrictEqual(before, host)) continue;
      if (before !== undefined) this.hub.remove(host.name);
      this.attached.set(host.name, host);
      void this.hub.add(host.name, (signal) => this.dial(host, signal));
    }
  }
}
