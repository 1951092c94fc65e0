import { readSync } from 'node:fs';
import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { isatty, ReadStream } from 'node:tty';
import { KIB, MIB } from '@shared/limits';

/** One buffer serves every command, as a listener only borrows the bytes. */
const buffer = Buffer.allocUnsafeSlow(256 * KIB);

/** More than a pipe holds. It bounds the drain where an outside process still writes to the pipe. */
const MAX_DRAIN_BYTES = 2 * MIB;

/** Reads a non-blocking pipe or PTY master, and owns its descriptor. */
export class OutputReader {
  private readonly stream: Socket;

  constructor(
    private readonly fd: number,
    private readonly deliver: (bytes: Buffer) => void,
  ) {
    const options: SocketConstructorOpts & { onread: OnReadOpts } = {
      onread: {
        buffer,
        callback: (count) => {
          deliver(buffer.subarray(0, count));
          return true;
        },
      },
    };
    this.stream = isatty(fd)
      ? new ReadStream(fd, options)
      : new Socket({ ...options, fd, readable: true, writable: false });
    // A failed read ends the output, and the init still reports the ending.
    this.stream.on('error', () => {});
    this.stream.resume();
  }

  pause(): void {
    this.stream.pause();
  }

  resume(): void {
    this.stream.resume();
  }

  /** Delivers what is still unread, and closes. Waiting for the end of the file could take forever. */
  drain(): void {
    let drained = 0;
    while (!this.stream.destroyed && drained < MAX_DRAIN_BYTES) {
      const count = readAvailable(this.fd, buffer);
      if (count === 0) break;
      drained += count;
      this.deliver(buffer.subarray(0, count));
    }
    this.stream.destroy();
  }
}

/** Gives 0 where a non-blocking descriptor has nothing to read. */
export function readAvailable(fd: number, into: Buffer): number {
  try {
    return readSync(fd, into);
  } catch {
    return 0;
  }
}
