import { closeSync, writeSync } from 'node:fs';
import { systemClock, type Timer } from '../runtime/clock';
import { INITIAL_TERMINAL } from './launch-spec';
import { OutputReader } from './output-reader';

/** node-pty's own `spawn` loses trailing output and cannot start the init, so this uses its binding. */
interface PtyBinding {
  open(columns: number, rows: number): { master: number; slave: number; pty: string };
  resize(master: number, columns: number, rows: number): void;
}

/** Node cannot wait for a PTY to take more input without blocking on it. */
const INPUT_RETRY_MS = 5;

/** The supervisor's side of a PTY. */
export class Terminal {
  readonly slavePath: string;
  readonly reader: OutputReader;
  private readonly binding = (require('node-pty') as { native: PtyBinding }).native;
  private readonly master: number;
  /** Held open, because the kernel may drop unread output when the last slave closes. */
  private readonly slave: number;
  private readonly unsent: Buffer[] = [];
  private retry: Timer | undefined;

  constructor(deliver: (bytes: Buffer) => void) {
    const pty = this.binding.open(INITIAL_TERMINAL.columns, INITIAL_TERMINAL.rows);
    this.master = pty.master;
    this.slave = pty.slave;
    this.slavePath = pty.pty;
    this.reader = new OutputReader(pty.master, deliver);
  }

  write(bytes: Buffer): void {
    this.unsent.push(bytes);
    if (!this.retry) this.send();
  }

  resize(columns: number, rows: number): void {
    this.binding.resize(this.master, columns, rows);
  }

  /** Call this after the reader has drained. */
  close(): void {
    this.retry?.cancel();
    closeSync(this.slave);
  }

  private send(): void {
    this.retry = undefined;
    try {
      for (let next = this.unsent[0]; next !== undefined; next = this.unsent[0]) {
        const rest = next.subarray(writeSync(this.master, next));
        if (rest.length > 0) this.unsent[0] = rest;
        else this.unsent.shift();
      }
    } catch {
      this.retry = systemClock.after(INPUT_RETRY_MS, () => this.send());
    }
  }
}
