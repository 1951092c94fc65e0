import { once } from 'node:events';
import { existsSync, lstatSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { SOCKET_CHECK_MS } from './keeper-protocol';

/** Under /tmp, anybody could have made the folder anew. */
function isOwnFolder(path: string): boolean {
  try {
    return lstatSync(path).uid === process.getuid?.();
  } catch {
    return false;
  }
}

/** Where supervisors find a keeper. A job can outlast a sweep of old files, so it is put back. */
export class KeeperSocket {
  private server: Server | undefined;
  private check: NodeJS.Timeout | undefined;

  constructor(
    private readonly path: string,
    private readonly admit: (socket: Socket) => void,
  ) {}

  async open(): Promise<void> {
    await once(this.listen(), 'listening');
    // A named pipe is no file, and cannot be deleted.
    if (process.platform === 'win32') return;
    this.check = setInterval(() => this.restore(), SOCKET_CHECK_MS);
  }

  close(): void {
    clearInterval(this.check);
    this.server?.close();
  }

  private listen(): Server {
    this.server = createServer(this.admit).listen(this.path);
    return this.server;
  }

  /** A deleted folder is left for the next supervisor to make. A failure is tried again. */
  private restore(): void {
    if (existsSync(this.path) || !isOwnFolder(dirname(this.path))) return;
    // Closing unlinks the path, so it comes first. Supervisors that are connected stay so.
    this.server?.close();
    this.listen().on('error', () => {});
  }
}
