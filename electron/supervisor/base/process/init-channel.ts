import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { KIB } from '@shared/limits';
import { INIT_FD } from './init-protocol';
import { readAvailable } from './output-reader';

const MAX_DIAGNOSTIC_BYTES = 4 * KIB;

/** Opens the far end of one of an init's pipes. The pipes that Node makes itself are sockets. */
export function openInitPipe(pid: number, name: keyof typeof INIT_FD): number {
  const access = name === 'orders' || name === 'lease' ? constants.O_WRONLY : constants.O_RDONLY;
  return openSync(`/proc/${pid}/fd/${INIT_FD[name]}`, access | constants.O_NONBLOCK);
}

/** Opens all of them, or none. */
export function openInitPipes<const Names extends (keyof typeof INIT_FD)[]>(
  pid: number,
  names: Names,
): { [Index in keyof Names]: number } {
  const opened: number[] = [];
  try {
    for (const name of names) opened.push(openInitPipe(pid, name));
  } catch (error) {
    for (const fd of opened) closeSync(fd);
    throw error;
  }
  return opened as { [Index in keyof Names]: number };
}

export interface ChannelListener {
  report(line: string): void;
  /** The init and its wrapper are gone, and said this on their way out. */
  gone(diagnostics: string): void;
}

/** Orders to one init, and its reports. */
export class InitChannel {
  private readonly orders: Socket;
  private readonly reports: Socket;
  private readonly diagnostics: number;

  constructor(
    pid: number,
    public listener: ChannelListener,
  ) {
    const [orders, reports, diagnostics] = openInitPipes(pid, ['orders', 'reports', 'diagnostics']);
    this.diagnostics = diagnostics;
    this.orders = new Socket({ fd: orders, readable: false, writable: true });
    this.reports = new Socket({ fd: reports, readable: true, writable: false });
    // Whatever breaks these pipes also ends the reports.
    this.orders.on('error', () => {});
    this.reports.on('error', () => {});
    this.reports.on('end', () => this.listener.gone(this.readDiagnostics()));
    // Each report is one small write, which a pipe never splits.
    this.reports.on('data', (bytes) => {
      for (const line of bytes.toString().trimEnd().split('\n')) this.listener.report(line);
    });
  }

  send(order: Buffer | string): void {
    this.orders.write(order);
  }

  close(): void {
    this.orders.destroy();
    this.reports.destroy();
    closeSync(this.diagnostics);
  }

  private readDiagnostics(): string {
    const bytes = Buffer.alloc(MAX_DIAGNOSTIC_BYTES);
    const text = bytes.toString('utf8', 0, readAvailable(this.diagnostics, bytes));
    return text.replace(/^init: /gm, '').trim();
  }
}
