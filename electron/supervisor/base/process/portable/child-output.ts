import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { systemClock } from '../../runtime/clock';
import type { OutputStream } from '../launch-spec';

/** How long a process that got away from the command may keep its pipes open. */
const DRAIN_GRACE_MS = 500;

/** The stdout and stderr of a process that Node spawned. */
export class ChildOutput {
  private readonly streams: Readable[] = [];
  private readonly closed: Promise<void>;
  private draining = false;

  constructor(child: ChildProcess, deliver: (stream: OutputStream, bytes: Buffer) => void) {
    for (const name of ['stdout', 'stderr'] as const) {
      const stream = child[name];
      if (!stream) continue;
      // A failed read ends the output, and the exit still gives the ending.
      stream.on('data', (bytes: Buffer) => deliver(name, bytes)).on('error', () => {});
      this.streams.push(stream);
    }
    this.closed = new Promise((resolve) => child.once('close', () => resolve()));
  }

  pause(): void {
    if (!this.draining) for (const stream of this.streams) stream.pause();
  }

  resume(): void {
    for (const stream of this.streams) stream.resume();
  }

  /** Delivers what is still unread, and closes. */
  async drain(): Promise<void> {
    this.draining = true;
    this.resume();
    // After a stall timers fire before reads, so the pipes get one more turn of the event loop.
    const deadline = systemClock.after(DRAIN_GRACE_MS, () =>
      setImmediate(() => {
        for (const stream of this.streams) stream.destroy();
      }),
    );
    await this.closed;
    deadline.cancel();
  }
}
