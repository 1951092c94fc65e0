import type { Server, Socket } from 'node:net';
import { joinSockets } from './connection';
import { MAX_CONNECTIONS } from './proxy';

/** Joins each connection that its listeners accept to a new one that `connect` makes. */
export class Forwarder {
  private readonly sockets = new Set<Socket>();

  constructor(
    private readonly listeners: Server[],
    private readonly connect: () => Promise<Socket>,
  ) {
    for (const listener of listeners) {
      listener.maxConnections = MAX_CONNECTIONS;
      // A failure to accept costs only that connection.
      listener.on('error', () => {});
      listener.on('connection', (socket) => void this.forward(socket));
    }
  }

  close(): void {
    for (const listener of this.listeners) listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private async forward(near: Socket): Promise<void> {
    this.adopt(near);
    const far = await this.connect().catch(() => undefined);
    if (far === undefined || near.destroyed) {
      near.destroy();
      far?.destroy();
      return;
    }
    this.adopt(far);
    joinSockets(near, far);
  }

  private adopt(socket: Socket): void {
    this.sockets.add(socket);
    // A client may finish sending before the far side has even answered.
    socket.allowHalfOpen = true;
    socket.on('error', () => {}).once('close', () => this.sockets.delete(socket));
  }
}

/** The first of the addresses that takes a connection. */
export async function connectToAny(
  addresses: readonly string[],
  connect: (address: string) => Promise<Socket>,
): Promise<Socket> {
  for (const address of addresses) {
    const socket = await connect(address).catch(() => undefined);
    if (socket) return socket;
  }
  throw new Error('Nothing listens there.');
}
