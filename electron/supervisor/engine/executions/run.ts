import type { Authority } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { KIB } from '@shared/limits';
import type { OutputStore } from '../../base/output/output-store';
import { plainText } from '../../base/output/plain-text';
import { Screen } from '../../base/output/screen';
import { readSpool } from '../../base/output/spool';
import type { Launcher, LaunchSpec } from '../../base/process/launch-spec';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { Keepers } from '../../features/jobs/keepers';
import { Capture, type CaptureListener } from '../launch/capture';
import type { Conclusion, StopReason } from '../launch/endings';
import type { Network } from '../network/network';
import type { Confinement, Sandbox } from '../sandbox/sandbox';
import { commandEnvironment } from '../sessions/environment';
import type { Sessions } from '../sessions/sessions';
import type { LiveExecution, RunControls } from './live-execution';
import type { ExecutionRequest } from './request';

/** How much of the output is searched for the cause of a failure. */
const DIAGNOSED_TAIL_BYTES = 8 * KIB;

export interface RunParts {
  clock: Clock;
  sessions: Sessions;
  sandbox: Sandbox;
  network: Pick<Network, 'prepare'>;
  output: OutputStore;
  keepers: Keepers;
  launch: Launcher;
}

/** One launch: confine, spawn, capture, and settle once the output has drained. */
export class Run implements RunControls {
  readonly screen: Screen | undefined;
  private capture: (Pick<RunControls, 'stop' | 'interrupt'> & Partial<RunControls>) | undefined;
  /** What was asked of it while its boundary was being prepared. */
  private readonly early: (() => void)[] = [];
  private checkBoundary: Confinement['conclude'] | undefined;
  private deadline: Timer | undefined;

  constructor(
    private readonly live: LiveExecution,
    private readonly parts: RunParts,
  ) {
    this.screen = live.record.tty ? new Screen(this) : undefined;
  }

  /** Never rejects: whatever goes wrong is the execution's ending. */
  async start(request: ExecutionRequest, authority: Authority): Promise<void> {
    const { output, keepers, launch } = this.parts;
    try {
      // Stored before the spawn, so that a crash can never leave a command that ran unrecorded.
      this.live.moveTo('running');
      this.live.run = this;
      const spec = await this.confine(request, authority);
      if (spec === undefined || this.live.isFinished) return;
      const { record, hooks } = this.live;
      const listener = this.listener(request.timeoutMs);
      this.capture = record.durable
        ? keepers.start(record, spec, listener)
        : new Capture(hooks.launcher ?? launch, spec, output.createSpool(record), listener);
      for (const action of this.early.splice(0)) action();
    } catch (error) {
      this.finish({ ending: 'launch_failed', diagnostic: messageOf(error) });
    }
  }

  /** Takes up a durable job that an earlier supervisor started. */
  rejoin(): void {
    this.live.run = this;
    this.capture = this.parts.keepers.rejoin(this.live.record, this.listener(undefined));
    // A path of its boundary may be gone by now, and the job goes on all the same.
    if (!this.live.isFinished) this.watchBoundaryAgain().catch(() => {});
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
    this.finish({ ending: 'cancelled', diagnostic });
  }

  /** Prepares no boundary for an execution that was withdrawn meanwhile. */
  private async confine(
    request: ExecutionRequest,
    authority: Authority,
  ): Promise<LaunchSpec | undefined> {
    const { sessions, sandbox, network } = this.parts;
    const { program, stdio } = request;
    const { session_id, cwd, tty } = this.live.record;
    const confined = authority.confinement === 'kernel';
    const base = commandEnvironment(sessions.environment(session_id), { tty, confined });
    const session = sessions.get(session_id);
    const routed = await network.prepare(this.live, program.dialect, { ...base, ...program.env });
    if (this.live.isFinished) return undefined;
    const { env, wrapper, conclude } = await sandbox.confine(session, authority, routed);
    this.watchBoundary(conclude);
    return { argv: program.argv, payload: program.payload, cwd, stdio, env, wrapper };
  }

  /** The check for protected names that follows a command did not outlive its supervisor. */
  private async watchBoundaryAgain(): Promise<void> {
    const { sessions, sandbox } = this.parts;
    const { session_id, sandbox: report } = this.live.record;
    if (report.enforcement === 'none') return;
    const grants = { network: report.network, paths: report.grants };
    const authority = { tier: report.tier, confinement: 'kernel', grants, bypass: false } as const;
    const env = sessions.environment(session_id);
    const { conclude } = await sandbox.confine(sessions.get(session_id), authority, env);
    this.watchBoundary(conclude);
  }

  /** A boundary that comes after the ending is only freed. */
  private watchBoundary(conclude: Confinement['conclude']): void {
    if (this.live.isFinished) conclude(this.live.record, '');
    else this.checkBoundary = conclude;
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
        this.deadline?.cancel();
        if (this.screen === undefined) this.finish(conclusion);
        else void this.screen.drained().then(() => this.finish(conclusion));
      },
    };
  }

  private onStarted(timeoutMs: number | undefined): void {
    const { clock } = this.parts;
    const started_at = this.live.record.started_at ?? clock.now();
    if (timeoutMs === undefined) {
      this.live.amend({ started_at });
      return;
    }
    this.deadline = clock.after(timeoutMs, () => void this.live.stop({ ending: 'timed_out' }));
    this.live.amend({ started_at, expires_at: started_at + timeoutMs });
  }

  private finish(conclusion: Conclusion): void {
    if (this.live.isFinished) return;
    this.live.hooks.drained?.();
    const hints = [...(conclusion.hints ?? []), ...this.boundaryHints(conclusion)];
    this.live.settle({ ...conclusion, hints });
  }

  private boundaryHints(conclusion: Conclusion): Hint[] {
    const { record } = this.live;
    const length = Math.min(record.output_bytes, DIAGNOSED_TAIL_BYTES);
    try {
      const tail = readSpool(
        this.parts.output.rawPath(record),
        record.output_bytes - length,
        length,
      );
      return (
        this.checkBoundary?.(this.live.concluded(conclusion), plainText(tail.toString())) ?? []
      );
    } catch (error) {
      return [{ kind: 'check_failed', text: `The check after it failed: ${messageOf(error)}` }];
    }
  }
}
