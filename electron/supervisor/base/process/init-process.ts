import { closeSync } from 'node:fs';
import { messageOf } from '@shared/errors';
import { KILL_GRACE_MS } from '@shared/limits';
import { systemClock, type Timer } from '../runtime/clock';
import { type ChannelListener, InitChannel, openInitPipe } from './init-channel';
import { decodeEnd, encodeCommand, encodeWrapper, ORDER, REPORT } from './init-protocol';
import { killGroup } from './kill-group';
import type {
  LaunchSpec,
  OutputStream,
  ProcessEnd,
  ProcessListener,
  RunningProcess,
} from './launch-spec';
import { OutputReader } from './output-reader';
import type { SpareInit } from './spare-init';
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
    private readonly spec: LaunchSpec,
    private readonly listener: ProcessListener,
    /** A sandbox that was set up from the wrapper of `spec`, which this process now owns. */
    private spare?: SpareInit,
  ) {
    this.start();
  }

  interrupt(): void {
    this.whenRunning(() => this.channel?.send(ORDER.interrupt));
  }

  stop(): void {
    this.whenRunning(() => this.channel?.send(ORDER.stop));
    if (this.phase !== 'starting') return;
    // A wrapper that hangs, on a dead network mount for one, never starts an init to take the order.
    this.stuckLaunch ??= systemClock.after(KILL_GRACE_MS, () => killGroup(this.pid));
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

  private start(): void {
    const starting = this.spare ? this.startInSpare(this.spare) : this.startNewInit();
    starting.catch((error: unknown) => {
      killGroup(this.pid);
      this.end({ kind: 'launch_failed', cause: messageOf(error) });
    });
  }

  private async startNewInit(): Promise<void> {
    const pid = await forkInit();
    this.pid = pid;
    const { stdio, wrapper } = this.spec;
    if (stdio === 'pty') {
      this.terminal = new Terminal(this.deliveryOf('stdout'));
      this.addReader(this.terminal.reader);
    } else {
      this.read('stdout', openInitPipe(pid, 'output'));
    }
    if (stdio === 'split') this.read('stderr', openInitPipe(pid, 'errors'));
    const setUp = encodeWrapper(wrapper, { terminal: this.terminal?.slavePath });
    const orders = Buffer.concat([setUp, encodeCommand(this.spec)]);
    this.channel = new InitChannel(pid, this.channelListener());
    this.channel.send(orders);
  }

  private async startInSpare(spare: SpareInit): Promise<void> {
    this.pid = spare.pid;
    this.channel = spare.channel;
    this.channel.listener = this.channelListener();
    this.read('stdout', spare.output);
    if (this.spec.stdio === 'split') this.read('stderr', spare.errors);
    else closeSync(spare.errors);
    this.channel.send(encodeCommand(this.spec, spare.mountPoints));
  }

  /** The spare failed its check, or its set-up. It never got as far as the command. */
  private startOver(): void {
    for (const reader of this.readers.splice(0)) reader.drain();
    this.channel?.close();
    this.channel = undefined;
    this.pid = undefined;
    this.spare = undefined;
    this.start();
  }

  private channelListener(): ChannelListener {
    return {
      report: (line) => this.takeReport(line),
      gone: (diagnostics) => this.endWithoutReport(diagnostics),
    };
  }

  private takeReport(line: string): void {
    if (line === REPORT.forking) this.forked = true;
    else if (line === REPORT.started) this.begin();
    else this.end(decodeEnd(line));
  }

  private deliveryOf(stream: OutputStream): (bytes: Buffer) => void {
    return (bytes) => {
      // Output can overtake the report of the start, and proves it as well.
      this.begin();
      this.listener.output(stream, bytes);
    };
  }

  private read(stream: OutputStream, fd: number): void {
    this.addReader(new OutputReader(fd, this.deliveryOf(stream)));
  }

  private addReader(reader: OutputReader): void {
    this.readers.push(reader);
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

  private endWithoutReport(diagnostics: string): void {
    const wasStopped = this.stuckLaunch !== undefined;
    if (this.spare && this.phase === 'starting' && !this.forked && !wasStopped) {
      this.startOver();
      return;
    }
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
