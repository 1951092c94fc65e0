import { messageOf } from '@shared/errors';
import { KILL_GRACE_MS } from '@shared/limits';
import { systemClock, type Timer } from '../runtime/clock';
import { InitChannel, openInitPipe } from './init-channel';
import { decodeEnd, encodeLaunch, ORDER, REPORT } from './init-protocol';
import type {
  LaunchSpec,
  OutputStream,
  ProcessEnd,
  ProcessListener,
  RunningProcess,
} from './launch-spec';
import { OutputReader } from './output-reader';
import { forkInit } from './spawner';
import { Terminal } from './terminal';

/** One command under the C init. */
export class InitProcess implements RunningProcess {
  private phase: 'starting' | 'running' | 'ended' = 'starting';
  private paused = false;
  private forked = false;
  private pid: number | undefined;
  private channel: InitChannel | undefined;
  private terminal: Terminal | undefined;
  private stuckLaunch: Timer | undefined;
  private readonly readers: OutputReader[] = [];
  /** What was asked for before the command started. */
  private readonly deferred: (() => void)[] = [];

  constructor(
    spec: LaunchSpec,
    private readonly listener: ProcessListener,
  ) {
    this.start(spec).catch((error: unknown) => {
      this.killInit();
      this.end({ kind: 'launch_failed', cause: messageOf(error) });
    });
  }

  interrupt(): void {
    this.whenRunning(() => this.channel?.send(ORDER.interrupt));
  }

  stop(): void {
    this.whenRunning(() => this.channel?.send(ORDER.stop));
    if (this.phase !== 'starting') return;
    // A wrapper that hangs, on a dead network mount for one, never starts an init to take the order.
    this.stuckLaunch ??= systemClock.after(KILL_GRACE_MS, () => this.killInit());
  }

  write(bytes: Buffer): void {
    this.whenRunning(() => this.terminal?.write(bytes));
  }

  resize(columns: number, rows: number): void {
    this.whenRunning(() => this.terminal?.resize(columns, rows));
  }

  pause(): void {
    this.paused = true;
    this.updateFlow();
  }

  resume(): void {
    this.paused = false;
    this.updateFlow();
  }

  private async start(spec: LaunchSpec): Promise<void> {
    const pid = await forkInit();
    this.pid = pid;
    this.openOutput(pid, spec.stdio);
    const orders = encodeLaunch(spec, this.terminal?.slavePath);
    this.channel = new InitChannel(pid, {
      report: (line) => this.takeReport(line),
      gone: (diagnostics) => this.endWithoutReport(diagnostics),
    });
    this.channel.send(orders);
  }

  private takeReport(line: string): void {
    if (line === REPORT.forking) this.forked = true;
    else if (line === REPORT.started) this.begin();
    else this.end(decodeEnd(line));
  }

  private openOutput(pid: number, stdio: LaunchSpec['stdio']): void {
    const deliverTo = (stream: OutputStream) => (bytes: Buffer) => {
      // Output can overtake the report of the start, and proves it as well.
      this.begin();
      this.listener.output(stream, bytes);
    };
    if (stdio === 'pty') {
      this.terminal = new Terminal(deliverTo('stdout'));
      this.readers.push(this.terminal.reader);
    } else {
      this.readers.push(new OutputReader(openInitPipe(pid, 'output'), deliverTo('stdout')));
    }
    if (stdio === 'split') {
      this.readers.push(new OutputReader(openInitPipe(pid, 'errors'), deliverTo('stderr')));
    }
    this.updateFlow();
  }

  private updateFlow(): void {
    if (this.phase === 'ended') return;
    for (const reader of this.readers) {
      if (this.paused) reader.pause();
      else reader.resume();
    }
  }

  private whenRunning(action: () => void): void {
    if (this.phase === 'running') action();
    else if (this.phase === 'starting') this.deferred.push(action);
  }

  private begin(): void {
    if (this.phase !== 'starting') return;
    this.phase = 'running';
    this.stuckLaunch?.cancel();
    for (const action of this.deferred.splice(0)) action();
    this.listener.started();
  }

  /** Only for an init that has not reported its end, whose group therefore still has this id. */
  private killInit(): void {
    try {
      if (this.pid !== undefined) process.kill(-this.pid, 'SIGKILL');
    } catch {
      // It has gone by itself.
    }
  }

  private endWithoutReport(diagnostics: string): void {
    // A failed start says why. After silence, the command may have run.
    if (this.forked && !diagnostics) this.begin();
    if (this.phase === 'starting') {
      this.end({ kind: 'launch_failed', cause: diagnostics || 'The launch was ended early.' });
    } else {
      this.end({ kind: 'lost', cause: diagnostics || "The command's init was killed." });
    }
  }

  private end(end: ProcessEnd): void {
    if (this.phase === 'ended') return;
    this.phase = 'ended';
    this.stuckLaunch?.cancel();
    for (const reader of this.readers) reader.drain();
    this.terminal?.close();
    this.channel?.close();
    this.listener.ended(end);
  }
}
