import type { Authority } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { KIB } from '@shared/limits';
import type { OutputStore } from '../output/output-store';
import { plainText } from '../output/plain-text';
import { Screen } from '../output/screen';
import { readSpool, type Spool } from '../output/spool';
import type { Launcher, OutputStream, ProcessEnd, RunningProcess } from '../process/launch-spec';
import type { Clock, Timer } from '../runtime/clock';
import type { Confinement, Sandbox } from '../sandbox/sandbox';
import { commandEnvironment } from '../sessions/environment';
import type { Sessions } from '../sessions/sessions';
import { type Conclusion, conclude, type Requests, type StopReason } from './endings';
import type { LiveExecution, RunControls } from './live-execution';
import type { ExecutionRequest } from './request';

/** How much of the output is searched for the cause of a failure. */
const DIAGNOSED_TAIL_BYTES = 8 * KIB;

export interface RunParts {
  clock: Clock;
  sessions: Sessions;
  sandbox: Sandbox;
  output: OutputStore;
  launch: Launcher;
}

/** One launch: confine, spawn, capture, and settle once the output has drained. */
export class Run implements RunControls {
  readonly screen: Screen | undefined;
  private readonly spool: Spool;
  private readonly requests: Requests = { stop: undefined, interrupted: false };
  private confinement: Confinement | undefined;
  private process: RunningProcess | undefined;
  private deadline: Timer | undefined;

  constructor(
    private readonly live: LiveExecution,
    private readonly request: ExecutionRequest,
    private readonly parts: RunParts,
  ) {
    this.spool = parts.output.createSpool(live.record);
    this.screen = request.stdio === 'pty' ? new Screen(this) : undefined;
  }

  /** Never rejects: whatever goes wrong is the execution's ending. */
  async start(authority: Authority): Promise<void> {
    const { sessions, sandbox, launch } = this.parts;
    const { program, stdio } = this.request;
    const { session_id, cwd, tty } = this.live.record;
    try {
      // Stored before the spawn, so that a crash can never leave a command that ran unrecorded.
      this.live.moveTo('running');
      this.live.run = this;
      const confined = authority.confinement === 'kernel';
      const env = commandEnvironment(sessions.environment(session_id), { tty, confined });
      const session = sessions.get(session_id);
      this.confinement = await sandbox.confine(session, authority, { ...env, ...program.env });
    } catch (error) {
      this.finish({ ending: 'launch_failed', diagnostic: messageOf(error) });
      return;
    }
    if (this.requests.stop !== undefined || this.requests.interrupted) {
      this.finish({ ending: 'cancelled', diagnostic: this.requests.stop?.diagnostic });
      return;
    }
    const { argv, payload } = program;
    const { env, wrapper } = this.confinement;
    this.process = (this.live.hooks.launcher ?? launch)(
      { argv, payload, cwd, stdio, env, wrapper },
      {
        started: () => this.onStarted(),
        output: (stream, bytes) => this.onOutput(stream, bytes),
        ended: (end) => void this.onEnded(end),
      },
    );
  }

  stop(reason: StopReason): void {
    this.requests.stop = reason;
    this.process?.stop();
    // Its output must drain before it can settle, whoever was holding it back.
    this.process?.resume();
  }

  interrupt(): void {
    this.requests.interrupted = true;
    this.process?.interrupt();
  }

  write(bytes: Buffer): void {
    // A terminal turns this byte into SIGINT, which then was asked for.
    if (bytes.includes(0x03)) this.requests.interrupted = true;
    this.process?.write(bytes);
  }

  resize(columns: number, rows: number): void {
    this.screen?.resize(columns, rows);
    this.process?.resize(columns, rows);
  }

  pause(): void {
    this.process?.pause();
  }

  resume(): void {
    this.process?.resume();
  }

  private onStarted(): void {
    const { clock } = this.parts;
    const { timeoutMs } = this.request;
    const started_at = clock.now();
    if (timeoutMs === undefined) {
      this.live.amend({ started_at });
      return;
    }
    this.deadline = clock.after(timeoutMs, () => void this.live.stop({ ending: 'timed_out' }));
    this.live.amend({ started_at, expires_at: started_at + timeoutMs });
  }

  private onOutput(stream: OutputStream, bytes: Buffer): void {
    const kept = this.spool.append(bytes);
    if (kept.length > 0) {
      this.screen?.write(kept);
      this.live.noteOutput(this.spool.totals);
      this.live.hooks.output?.(stream, kept);
    }
    const { refusal } = this.spool;
    if (refusal !== undefined) void this.live.stop({ ending: 'output_limit', diagnostic: refusal });
  }

  private async onEnded(end: ProcessEnd): Promise<void> {
    this.deadline?.cancel();
    const conclusion = conclude(end, this.requests);
    if (this.screen !== undefined) await this.screen.drained();
    // It may have been stopping for another reason when its output was cut short.
    this.finish({ ...conclusion, diagnostic: this.spool.refusal ?? conclusion.diagnostic });
  }

  private finish(conclusion: Conclusion): void {
    this.spool.close();
    this.live.hooks.drained?.();
    const hints = [...(conclusion.hints ?? []), ...this.boundaryHints(conclusion)];
    this.live.settle({ ...conclusion, hints });
  }

  private boundaryHints(conclusion: Conclusion): Hint[] {
    try {
      const { bytes } = this.spool.totals;
      const length = Math.min(bytes, DIAGNOSED_TAIL_BYTES);
      const tail = plainText(readSpool(this.spool.path, bytes - length, length).toString());
      return this.confinement?.conclude(this.live.concluded(conclusion), tail) ?? [];
    } catch (error) {
      return [{ kind: 'check_failed', text: `The check after it failed: ${messageOf(error)}` }];
    }
  }
}
