import type { Host } from '@shared/api/desktop-bridge';
import type { EventBatch } from '@shared/api/events';
import { WatchdeckError } from '@shared/errors';
import type { Clock } from '../../supervisor/base/runtime/clock';
import { Emitter } from '../../supervisor/base/runtime/emitter';
import { type Dial, HostConnection } from './host-connection';

/** Every supervisor that one window shows, the local one included, by name. */
export class HostHub {
  /** What `list` says has changed. */
  readonly changed = new Emitter();
  readonly batches = new Emitter<{ host: string; batch: EventBatch }>();
  /** Some host's state or live work has changed. */
  readonly updated = new Emitter();
  private readonly connections = new Map<string, HostConnection>();

  constructor(private readonly clock: Clock) {
    this.changed.on(() => this.updated.emit());
  }

  all(): HostConnection[] {
    return [...this.connections.values()];
  }

  list(): Host[] {
    return this.all().map((connection) => connection.host);
  }

  get(name: string): HostConnection {
    const connection = this.connections.get(name);
    if (connection !== undefined) return connection;
    const known = [...this.connections.keys()].join(', ');
    throw new WatchdeckError('unknown_host', `No host is named ${name}. Use one of: ${known}.`);
  }

  /** Settles when the first attempt to connect has. */
  add(name: string, dial: Dial): Promise<void> {
    const connection = new HostConnection(name, dial, this.clock);
    connection.changed.on(() => this.changed.emit());
    connection.updated.on(() => this.updated.emit());
    connection.batches.on((batch) => this.batches.emit({ host: name, batch }));
    this.connections.set(name, connection);
    this.changed.emit();
    return connection.connect();
  }

  remove(name: string): void {
    this.get(name).close();
    this.connections.delete(name);
    this.changed.emit();
  }

  retryNow(): void {
    for (const connection of this.all()) connection.retryNow();
  }

  close(): void {
    for (const connection of this.all()) connection.close();
  }
}
