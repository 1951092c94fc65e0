import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import type { CaptureListener } from '../executions/capture';
import type { Conclusion, StopReason } from '../executions/endings';
import { OutputTotals } from '../output/line-count';
import { catchUp } from '../output/spool';
import { type KeeperCommand, readStatus } from './keeper-protocol';

const NO_STATUS: Conclusion = {
  ending: 'lost',
  diagnostic: 'Its keeper ended without recording how the job did. It is not run again.',
};

export interface JobFiles {
  socketPath: string;
  spoolPath: string;
}

/**
 * The supervisor's line to one keeper. The socket alone says whether the keeper lives and carries
 * every request, so no stored process id is ever trusted or signalled.
 */
export class KeeperLink {
  private socket: Socket | undefined;
  private readonly totals = new OutputTotals();
  private unsent = '';
  private hasStarted = false;

  constructor(
    private readonly files: JobFiles,
    private readonly listener: CaptureListener,
  ) {}

  connect(onConnected?: () => void): void {
    const socket = connect(this.files.socketPath, onConnected);
    this.socket = socket;
    socket.write(this.unsent);
    socket.on('data', () => {
      if (!this.hasStarted) this.listener.started();
      this.hasStarted = true;
      this.countOutput();
    });
    socket.on('error', () => {}).on('close', () => this.conclude());
  }

  /** For a keeper that is gone, or that has written its status and is going. */
  conclude(): void {
    this.countOutput();
    if (process.platform !== 'win32') rmSync(this.files.socketPath, { force: true });
    this.listener.ended(readStatus(this.files.spoolPath) ?? NO_STATUS);
  }

  stop(reason: StopReason): void {
    this.send({ do: 'stop', reason });
  }

  interrupt(): void {
    this.send({ do: 'interrupt' });
  }

  /** Leaves the job to go on alone. */
  detach(): void {
    this.socket?.removeAllListeners('close').removeAllListeners('data').destroy();
  }

  private send(command: KeeperCommand): void {
    const line = `${JSON.stringify(command)}\n`;
    if (this.socket === undefined) this.unsent += line;
    else this.socket.write(line);
  }

  private countOutput(): void {
    this.listener.grew(catchUp(this.totals, this.files.spoolPath));
  }
}
