import { messageOf } from '@shared/errors';
import { KIB } from '@shared/limits';
import type { OutputStore } from '../../base/output/output-store';
import { plainText } from '../../base/output/plain-text';
import { Screen } from '../../base/output/screen';
import { readSpool } from '../../base/output/spool';
import type { Launcher, LaunchSpec } from '../../base/process/launch-spec';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { RunControls } from '../launch/capture';
import { Capture, type CaptureListener } from '../launch/capture';
import type { Conclusion, StopReason } from '../launch/endings';
import type { LaunchResult, LaunchStep } from '../launch/launch';
import { Launch } from '../launch/launch';
import { commandEnvironment } from '../sessions/environment';
import type { Sessions } from '../sessions/sessions';
import type { LiveExecution } from './live-execution';
import type { ExecutionRequest } from './request';
import type { ExecutionStep } from './steps';

/** How much of the output is searched for the cause of a failure. */
const DIAGNOSED_TAIL_BYTES = 8 * KIB;

type ProcessControls = Pick<RunControls, 'stop' | 'interrupt'> & Partial<RunControls>;

/** Holds durable jobs in processes of their own, which outlive the supervisor. */
export interface JobHolder {
  start(live: LiveExecution, spec: LaunchSpec, listener: CaptureListener): ProcessControls;
  /** A job that ended while no supervisor ran is concluded before this returns. */
  rejoin(live: LiveExecution, listener: CaptureListener): ProcessControls;
  /** Leaves the jobs to go on alone. */
  dispose(): void;
}

export interface RunParts {
  clock: Clock;
  sessions: Sessions;
  steps: readonly ExecutionStep[];
  output: OutputStore;
  jobs: JobHolder;
  launch: Launcher;
}

/** One execution's process: prepare, spawn, capture, and settle once the output has drained. */
export class Run implements RunControls {
  readonly screen: Screen | undefined;
  private readonly launch = new Launch();
  private capture: ProcessControls | undefined;
  /** What was asked of it while its boundary was being prepared. */
  private readonly early: (() => void)[] = [];
  private hasEnded = false;
  private isFinishing = false;
  private deadline: Timer | undefined;

  constructor(
    private readonly live: LiveExecution,
    private readonly parts: RunParts,
  ) {
    this.screen = live.record.tty ? new Screen(this) : undefined;
  }

  /** Never rejects: whatever goes wrong is the execution's ending. */
  async start(request: ExecutionRequest): Promise<void> {
    const { output, jobs, launch } = this.parts;
    const { live } = this;
    try {
      live.markRunning(this);
      const spec = await this.prepare(request);
      if (spec === undefined || this.isFinishing) return;
      const listener = this.listener(request.timeoutMs);
      this.capture = live.record.durable
        ? jobs.start(live, spec, listener)
        : new Capture(
            live.hooks.launcher ?? launch,
            spec,
            output.createSpool(live.record),
            listener,
          );
      for (const action of this.early.splice(0)) action();
    } catch (error) {
      await this.finish({ ending: 'launch_failed', diagnostic: messageOf(error) });
    }
  }

  /** Takes up a durable job that an earlier supervisor started. */
  async rejoin(): Promise<void> {
    this.live.markRunning(this);
    this.capture = this.parts.jobs.rejoin(this.live, this.listener(undefined));
    for (const step of this.parts.steps) {
      if (step.rejoin && !this.isFinishing) await this.launch.adopt(await step.rejoin(this.live));
    }
  }

  stop(reason: StopReason): void {
    if (this.capture === undefined) this.withdraw(reason.diagnostic);
    else this.capture.stop(reason);
  }

  interrupt(): void {
    if (this.capture === undefined) this.withdraw();
    else this.capture.interrupt();
  }

  write(bytes: Buffer): void {
    this.onceLaunched(() => this.capture?.write?.(bytes));
  }

  resize(columns: number, rows: number): void {
    this.screen?.resize(columns, rows);
    this.onceLaunched(() => this.capture?.resize?.(columns, rows));
  }

  pause(): void {
    this.capture?.pause?.();
  }

  resume(): void {
    this.capture?.resume?.();
  }

  private onceLaunched(action: () => void): void {
    if (this.capture === undefined) this.early.push(action);
    else action();
  }

  /** Nothing is spawned yet, so it ends at once, even where its boundary is slow to come. */
  private withdraw(diagnostic?: string): void {
    void this.finish({ ending: 'cancelled', diagnostic });
  }

  private prepare({ program, stdio }: ExecutionRequest): Promise<LaunchSpec | undefined> {
    const { live } = this;
    const { session_id, cwd, tty } = live.record;
    const { argv, payload, dialect } = program;
    const confined = live.authority.confinement === 'kernel';
    const base = commandEnvironment(this.parts.sessions.environment(session_id), { tty, confined });
    const steps = this.parts.steps.map(
      (step): LaunchStep =>
        (spec) =>
          step.prepare(live, spec, dialect),
    );
    return this.launch.prepare(steps, {
      argv,
      payload,
      cwd,
      stdio,
      env: { ...base, ...program.env },
    });
  }

  private listener(timeoutMs: number | undefined): CaptureListener {
    return {
      started: () => this.onStarted(timeoutMs),
      grew: (totals) => this.live.noteOutput(totals),
      output: (stream, bytes) => {
        this.screen?.write(bytes);
        this.live.hooks.output?.(stream, bytes);
      },
      ended: (conclusion) => {
        this.hasEnded = true;
        this.deadline?.cancel();
        if (this.screen === undefined) void this.finish(conclusion);
        else void this.screen.drained().then(() => this.finish(conclusion));
      },
    };
  }

  private onStarted(timeoutMs: number | undefined): void {
    const { clock } = this.parts;
    this.live.noteStart();
    const started_at = this.live.record.started_at ?? clock.now();
    if (timeoutMs === undefined) {
      this.live.amend({ started_at });
      return;
    }
    this.deadline = clock.after(timeoutMs, () => this.onDeadline());
    this.live.amend({ started_at, expires_at: started_at + timeoutMs });
  }

  /** Timers run before input, so after a stall an ending that came in time may still be unread. */
  private onDeadline(): void {
    setImmediate(() => {
      if (!this.hasEnded) void this.live.stop({ ending: 'timed_out' });
    });
  }

  private async finish(ending: Conclusion): Promise<void> {
    if (this.isFinishing) return;
    this.isFinishing = true;
    this.live.hooks.drained?.();
    const conclusion = {
      finished_at: this.parts.clock.now(),
      wall_ms: this.live.elapsedMs,
      ...ending,
    };
    const hints = [...(conclusion.hints ?? [])];
    // With no step to wait for it settles at once, which recovery counts on.
    if (this.launch.hasSteps) hints.push(...(await this.launch.finish(this.resultOf(conclusion))));
    else void this.launch.finish();
    this.live.settle({ ...conclusion, hints });
  }

  private resultOf(conclusion: Conclusion): LaunchResult {
    const execution = this.live.concluded(conclusion);
    const path = this.parts.output.rawPath(execution);
    const length = Math.min(execution.output_bytes, DIAGNOSED_TAIL_BYTES);
    try {
      const tail = readSpool(path, execution.output_bytes - length, length);
      return { execution, outputTail: plainText(tail.toString()) };
    } catch {
      // The steps must still free what they hold, and only go without hints.
      return { execution, outputTail: '' };
    }
  }
}
