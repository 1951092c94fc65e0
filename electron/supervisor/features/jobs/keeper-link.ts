import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { OutputTotals } from '../../base/output/line-count';
import { catchUp } from '../../base/output/spool';
import type { CaptureListener } from '../../engine/launch/capture';
import type { Conclusion, StopReason } from '../../engine/launch/endings';
import { isStatusOwed, type KeeperCommand, readStatus, SOCKET_CHECK_MS } from './keeper-protocol';

const NO_STATUS: Conclusion = {
  ending: 'lost',
  diagnostic: 'Its keeper ended without recording how the job did. It is not run again.',
};

/** How many of its checks a keeper is given to put a deleted socket back. */
const MAX_RETRIES = 20;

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
  private isConnected = false;
  private hasStarted = false;
  private retries = 0;
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly files: JobFiles,
    private readonly listener: CaptureListener,
  ) {}

  connect(onConnected?: () => void): void {
    const socket = connect(this.files.socketPath, () => {
      this.isConnected = true;
      socket.write(this.unsent);
      onConnected?.();
    });
    this.socket = socket;
    socket.on('data', () => {
      if (!this.hasStarted) this.listener.started();
      this.hasStarted = true;
      this.countOutput();
    });
    let isMissing = false;
    socket.on('error', (error: NodeJS.ErrnoException) => {
      isMissing = error.code === 'ENOENT';
    });
    socket.on('close', () => {
      if (isMissing && this.mayReappear()) this.connectLater(onConnected);
      else this.conclude();
    });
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
    clearTimeout(this.retry);
    this.socket?.removeAllListeners('close').removeAllListeners('data').destroy();
  }

  /** A killed keeper leaves its socket's file behind, so a missing one proves no death. */
  private mayReappear(): boolean {
    if (process.platform === 'win32') return false;
    return this.retries < MAX_RETRIES && isStatusOwed(this.files.spoolPath);
  }

  private connectLater(onConnected?: () => void): void {
    this.retries += 1;
    this.retry = setTimeout(() => this.connect(onConnected), SOCKET_CHECK_MS);
  }

  private send(command: KeeperCommand): void {
    const line = `${JSON.stringify(command)}\n`;
    if (this.isConnected) this.socket?.write(line);
    else this.unsent += line;
  }

  private countOutput(): void {
    this.listener.grew(catchUp(this.totals, this.files.spoolPath));
  }
}
