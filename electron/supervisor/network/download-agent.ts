import { Agent, type ClientRequestArgs } from 'node:http';
import { createConnection, type NetConnectOpts, type Socket } from 'node:net';
import { MIB } from '@shared/limits';

/** One serves every connection, as the HTTP parser copies what it keeps before the next read. */
const readBuffer = Buffer.allocUnsafeSlow(MIB);

/** Reads in large pieces. Node's own 64 KiB, each newly allocated, cost most of a download's time. */
export class DownloadAgent extends Agent {
  constructor() {
    super({ keepAlive: true });
  }

  override createConnection(options: ClientRequestArgs): Socket {
    const callback = (length: number): boolean => {
      socket.emit('data', readBuffer.subarray(0, length));
      return !socket.isPaused();
    };
    const onread = { buffer: readBuffer, callback };
    const socket = createConnection({ ...options, onread } as NetConnectOpts);
    return socket;
  }
}
