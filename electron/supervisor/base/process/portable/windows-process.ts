import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { IPty } from 'node-pty';
import {
  INITIAL_TERMINAL,
  type LaunchSpec,
  type ProcessEnd,
  type ProcessListener,
  type RunningProcess,
} from '../launch-spec';
import { ChildOutput } from './child-output';
import { preflight } from './preflight';

/** Windows has no signal that asks a console program to end, so the whole tree is ended at once. */
function taskkill(pid: number): void {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  // It fails only for a process that has already gone.
  execFile(program, ['/PID', String(pid), '/T', '/F'], { windowsHide: true }, () => {});
}

/** One command on Windows, where nothing confines it. */
export class WindowsProcess implements RunningProcess {
  private pid: number | undefined;
  private terminal: IPty | undefined;
  private pipes: ChildOutput | undefined;

  constructor(
    spec: LaunchSpec,
    private readonly listener: ProcessListener,
    private readonly endTree: (pid: number) => void = taskkill,
  ) {
    void this.run(spec)
      .catch((error: unknown): ProcessEnd => ({ kind: 'launch_failed', cause: messageOf(error) }))
      .then((end) => listener.ended(end));
  }

  /** The supervisor refuses an interrupt on Windows before it gets here. */
  interrupt(): void {}

  stop(): void {
    if (this.pid !== undefined) this.endTree(this.pid);
  }

  write(bytes: Buffer): void {
    this.terminal?.write(bytes);
  }

  resize(columns: number, rows: number): void {
    this.terminal?.resize(columns, rows);
  }

  pause(): void {
    (this.terminal ?? this.pipes)?.pause();
  }

  resume(): void {
    (this.terminal ?? this.pipes)?.resume();
  }

  private async run(spec: LaunchSpec): Promise<ProcessEnd> {
    if (spec.wrapper) throw new Error('Commands cannot be confined on Windows.');
    if (spec.payload !== undefined) {
      throw new Error('The command is too long for Windows. Save it as a script and run that.');
    }
    const program = preflight(spec);
    return spec.stdio === 'pty'
      ? this.runOnTerminal(program, spec)
      : this.runOnPipes(program, spec);
  }

  private async runOnPipes(program: string, spec: LaunchSpec): Promise<ProcessEnd> {
    const child = spawn(program, spec.argv.slice(1), {
      cwd: spec.cwd,
      env: spec.env,
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    });
    this.pid = child.pid;
    this.pipes = new ChildOutput(child, (stream, bytes) =>
      this.listener.output(spec.stdio === 'split' ? stream : 'stdout', bytes),
    );
    await once(child, 'spawn');
    this.listener.started();
    const [code, signal] = (await once(child, 'exit')) as [number, string | null];
    this.pid = undefined;
    await this.pipes.drain();
    return signal
      ? { kind: 'signaled', signal, leftovers: 0 }
      : { kind: 'exited', code, leftovers: 0 };
  }

  private runOnTerminal(program: string, spec: LaunchSpec): Promise<ProcessEnd> {
    const pty = require('node-pty') as typeof import('node-pty');
    const terminal = pty.spawn(program, spec.argv.slice(1), {
      cols: INITIAL_TERMINAL.columns,
      rows: INITIAL_TERMINAL.rows,
      cwd: spec.cwd,
      env: spec.env,
    });
    this.terminal = terminal;
    this.pid = terminal.pid;
    queueMicrotask(() => this.listener.started());
    terminal.onData((text) => this.listener.output('stdout', Buffer.from(text)));
    return new Promise((resolve) => {
      terminal.onExit(({ exitCode }) => {
        this.pid = undefined;
        this.terminal = undefined;
        resolve({ kind: 'exited', code: exitCode, leftovers: 0 });
      });
    });
  }
}
