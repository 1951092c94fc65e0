import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '@shared/errors';
import type { LaunchSpec, ProcessEnd, ProcessListener, RunningProcess } from '../launch-spec';
import { Terminal } from '../terminal';
import { ChildOutput } from './child-output';
import { Handover, TAKE_OVER, TERMINAL_ARGUMENT } from './handover';
import { preflight } from './preflight';
import { ProcessGroup } from './process-group';

/** The first terminal that a session leader opens becomes its controlling one. */
const REDIRECTIONS: Record<LaunchSpec['stdio'], string> = {
  merged: '2>&1',
  split: '',
  pty: '<>"$terminal" >&0 2>&0',
};

/** The wrapper's whole environment. */
const WRAPPER_ENV = { PATH: '/usr/bin:/bin' };

/** One command on macOS, or on any POSIX system, with no C init. */
export class PosixProcess implements RunningProcess {
  private group: ProcessGroup | undefined;
  private terminal: Terminal | undefined;
  private pipes: ChildOutput | undefined;
  private handover: Handover | undefined;
  private stopAsked = false;

  constructor(
    spec: LaunchSpec,
    private readonly listener: ProcessListener,
  ) {
    void this.run(spec)
      .catch((error: unknown): ProcessEnd => {
        return { kind: this.group ? 'lost' : 'launch_failed', cause: messageOf(error) };
      })
      .then((end) => this.finish(end));
  }

  interrupt(): void {
    if (this.terminal) void this.group?.interruptForeground();
    else this.group?.interrupt();
  }

  stop(): void {
    this.stopAsked = true;
    this.group?.stop();
  }

  write(bytes: Buffer): void {
    this.terminal?.write(bytes);
  }

  resize(columns: number, rows: number): void {
    this.terminal?.resize(columns, rows);
  }

  pause(): void {
    (this.terminal?.reader ?? this.pipes)?.pause();
  }

  resume(): void {
    (this.terminal?.reader ?? this.pipes)?.resume();
  }

  private async run(spec: LaunchSpec): Promise<ProcessEnd> {
    preflight(spec);
    this.handover = new Handover(spec);
    const child = this.spawn(spec, this.handover);
    if (child.pid !== undefined) this.group = new ProcessGroup(child.pid);
    await once(child, 'spawn');
    this.listener.started();

    const [code, signal] = (await once(child, 'exit')) as [number, string | null];
    const leftovers = (await this.group?.sweep()) ?? 0;
    await this.pipes?.drain();
    if (signal) return { kind: 'signaled', signal, leftovers };
    if (this.stopAsked || this.handover.commandStarted())
      return { kind: 'exited', code, leftovers };
    return { kind: 'launch_failed', cause: 'The command could not start. Its output says why.' };
  }

  private spawn(spec: LaunchSpec, handover: Handover): ChildProcess {
    if (spec.stdio === 'pty') {
      this.terminal = new Terminal((bytes) => this.listener.output('stdout', bytes));
    }
    const script = `terminal=$1; shift; exec "$@" ${REDIRECTIONS[spec.stdio]}`;
    const command = (spec.wrapper?.argv ?? ['/bin/sh', '-c', TAKE_OVER]).map((word) =>
      word === TERMINAL_ARGUMENT ? word + (this.terminal?.slavePath ?? '/dev/null') : word,
    );
    const stream = this.terminal ? 'ignore' : 'pipe';
    const child = spawn(
      '/bin/sh',
      ['-c', script, 'sh', this.terminal?.slavePath ?? '', ...command],
      {
        cwd: spec.cwd,
        env: WRAPPER_ENV,
        detached: true,
        stdio: ['ignore', stream, stream, 'ignore', ...handover.descriptors],
      },
    );
    this.pipes = new ChildOutput(child, (name, bytes) => this.listener.output(name, bytes));
    return child;
  }

  private finish(end: ProcessEnd): void {
    const { terminal } = this;
    this.terminal = undefined;
    terminal?.reader.drain();
    terminal?.close();
    this.handover?.close();
    this.listener.ended(end);
  }
}
