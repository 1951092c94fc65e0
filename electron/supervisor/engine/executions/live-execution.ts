import { isDeepStrictEqual } from 'node:util';
import type { Authority, SandboxReport } from '@shared/boundary';
import type { Execution, ExecutionState, Outcome } from '@shared/execution';
import { UNWRITABLE_ALERT, unwritableAlert } from '../../base/history/unwritable-alert';
import type { OutputTotals } from '../../base/output/line-count';
import type { Timer } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import { expectedOutcome } from '../../base/shell-syntax/outcome';
import type { RunControls } from '../launch/capture';
import type { Conclusion, StopReason } from '../launch/endings';
import type { Sandbox } from '../sandbox/sandbox';
import type { Ledger } from './ledger';
import type { ExecutionHooks } from './request';

const NEXT_STATES: Record<ExecutionState, readonly ExecutionState[]> = {
  awaiting_approval: ['queued', 'finished'],
  queued: ['awaiting_approval', 'running', 'finished'],
  running: ['stopping', 'finished'],
  stopping: ['finished'],
  finished: [],
};

const PROGRESS_INTERVAL_MS = 100;
const STORE_RETRY_MS = 2000;

export interface LiveParts {
  services: Services;
  ledger: Ledger;
  sandbox: Pick<Sandbox, 'report'>;
}

function outcomeOf(execution: Execution, { ending, exit_code }: Conclusion): Outcome {
  if (ending === 'lost') return 'unknown';
  if (exit_code === undefined) return 'failure';
  if (exit_code === 0) return 'success';
  const isShellCommand = execution.kind !== 'batch_eval' && execution.kind !== 'live_eval';
  return (isShellCommand && expectedOutcome(execution.command, exit_code)) || 'failure';
}

/** The state machine of one unfinished execution. Every change to its record goes through here. */
export class LiveExecution {
  /** Its state or its output changed. */
  readonly changed = new Emitter();
  /** Its ending is stored, so nothing needs this object any more. */
  readonly stored = new Emitter();
  readonly finished: Promise<Execution>;
  readonly hooks: ExecutionHooks;
  private runControls: RunControls | undefined;
  private foregroundCalls = 0;
  private announceFinish: (execution: Execution) => void = () => {};
  private timer: Timer | undefined;
  /** By the monotonic clock. Unknown for a job that an earlier supervisor started. */
  private startedAt: number | undefined;
  private openServices: string[] = [];

  constructor(
    private current: Execution,
    private allowed: Authority,
    private readonly parts: LiveParts,
    hooksFor?: (execution: LiveExecution) => ExecutionHooks,
  ) {
    this.finished = new Promise((resolve) => {
      this.announceFinish = resolve;
    });
    this.hooks = hooksFor?.(this) ?? {};
  }

  /** What it may reach. While a card is open, what an approval would give. */
  get authority(): Authority {
    return this.allowed;
  }

  /** Undefined until it has left the queue. */
  get controls(): RunControls | undefined {
    return this.runControls;
  }

  /** Whether a call is waiting for it. */
  get isInForeground(): boolean {
    return this.foregroundCalls > 0;
  }

  get record(): Execution {
    return this.current;
  }

  get isFinished(): boolean {
    return this.current.state === 'finished';
  }

  /** How long it has run. Undefined where this supervisor has not seen it start. */
  get elapsedMs(): number | undefined {
    const { clock } = this.parts.services;
    if (this.startedAt !== undefined) return Math.round(clock.monotonic() - this.startedAt);
    return undefined;
  }

  noteStart(): void {
    if (this.current.started_at === undefined)
      this.startedAt = this.parts.services.clock.monotonic();
  }

  /** The operator reached past the agent, who must not take what follows for the command's own doing. */
  noteOperatorInterrupt(): void {
    this.amend({
      diagnostic: 'The operator interrupted it (Ctrl-C), so its work may be unfinished.',
    });
  }

  /** Its report lists the host's services that its session has open, whichever command asked for them. */
  noteOpenServices(services: string[]): void {
    this.openServices = [...new Set([...this.openServices, ...services])];
    const sandbox = this.reportOf(this.allowed);
    if (!isDeepStrictEqual(sandbox, this.current.sandbox)) this.amend({ sandbox });
  }

  /** Gives the function to call once the call has stopped waiting. */
  holdInForeground(): () => void {
    this.foregroundCalls += 1;
    return () => {
      this.foregroundCalls -= 1;
    };
  }

  /** Stores a new authority, and the report that follows from it. Throws as `moveTo` does. */
  authorize(authority: Authority, state = this.current.state): void {
    if (state === this.current.state && isDeepStrictEqual(authority, this.allowed)) return;
    this.moveTo(state, authority);
  }

  /** Called before the spawn, so that a crash can never leave a command that ran unrecorded. */
  markRunning(controls: RunControls): void {
    if (this.current.state !== 'running') this.moveTo('running');
    this.runControls = controls;
  }

  /** Changes facts of what is already under way, which holds even where the disk is full. */
  amend(changes: Partial<Execution>): void {
    if (this.isFinished) return;
    this.current = { ...this.current, ...changes };
    this.tryToStore(() => this.parts.ledger.update(this.current));
    this.changed.emit();
  }

  /** Adds facts that can wait to be stored and announced with its next change. */
  note(facts: Partial<Execution>): void {
    if (!this.isFinished) this.current = { ...this.current, ...facts };
  }

  /** From here on, its ending is mailed to its owner. */
  markYielded(): void {
    if (!this.current.yielded) this.amend({ yielded: true });
  }

  /** Totals are stored with the ending; after a crash they are counted from the spool. */
  noteOutput({ bytes, lines }: OutputTotals): void {
    if (bytes === this.current.output_bytes) return;
    this.current = { ...this.current, output_bytes: bytes, output_lines: lines };
    this.timer ??= this.parts.services.clock.after(PROGRESS_INTERVAL_MS, () => {
      this.timer = undefined;
      const { execution_id, output_bytes, output_lines } = this.current;
      this.parts.services.bus.publish({
        type: 'progress',
        execution_id,
        output_bytes,
        output_lines,
      });
    });
    this.changed.emit();
  }

  /** Withdraws it where nothing has been spawned. The first reason to stop is the one reported. */
  stop(reason: StopReason = { ending: 'stopped' }): Promise<Execution> {
    if (this.runControls === undefined) {
      this.settle({ ending: 'cancelled', diagnostic: reason.diagnostic });
    } else if (this.current.state === 'running') {
      this.amend({ state: 'stopping' });
      this.runControls.stop(reason);
    }
    return this.finished;
  }

  /** The record as it would be with this conclusion. */
  concluded(conclusion: Conclusion): Execution {
    const { started_at, hints } = this.current;
    const finished_at = conclusion.finished_at ?? this.parts.services.clock.now();
    const isTimed = started_at !== undefined && conclusion.ending !== 'lost';
    return {
      ...this.current,
      ...conclusion,
      state: 'finished',
      outcome: outcomeOf(this.current, conclusion),
      diagnostic: conclusion.diagnostic ?? this.current.diagnostic,
      hints: [...hints, ...(conclusion.hints ?? [])],
      finished_at,
      wall_ms: isTimed ? (conclusion.wall_ms ?? Math.max(0, finished_at - started_at)) : undefined,
    };
  }

  /** Only the first ending counts. */
  settle(conclusion: Conclusion): void {
    if (this.isFinished) return;
    this.timer?.cancel();
    this.current = this.concluded(conclusion);
    this.storeEnding();
    this.changed.emit();
    this.announceFinish(this.current);
  }

  dispose(): void {
    this.timer?.cancel();
  }

  /** Throws where the change cannot be stored, and then nothing has changed. */
  private moveTo(state: ExecutionState, authority?: Authority): void {
    if (state !== this.current.state && !NEXT_STATES[this.current.state].includes(state)) {
      throw new Error(`An execution cannot go from ${this.current.state} to ${state}.`);
    }
    const sandbox = authority ? this.reportOf(authority) : this.current.sandbox;
    const next = { ...this.current, state, sandbox };
    this.parts.ledger.update(next, authority);
    this.current = next;
    this.allowed = authority ?? this.allowed;
    this.changed.emit();
  }

  private reportOf(authority: Authority): SandboxReport {
    const report = this.parts.sandbox.report(authority);
    if (report.network === true || this.openServices.length === 0) return report;
    return { ...report, network: [...new Set([...(report.network || []), ...this.openServices])] };
  }

  private storeEnding(): void {
    const settling = this.hooks.settling?.bind(this.hooks);
    if (this.tryToStore(() => this.parts.ledger.settle(this.current, settling))) {
      this.stored.emit();
    } else {
      this.timer = this.parts.services.clock.after(STORE_RETRY_MS, () => this.storeEnding());
    }
  }

  private tryToStore(write: () => void): boolean {
    try {
      write();
      this.parts.services.alerts.clear(UNWRITABLE_ALERT);
      return true;
    } catch (error) {
      this.parts.services.alerts.raise(unwritableAlert(error));
      this.parts.services.bus.publish({ type: 'execution', execution: this.current });
      return false;
    }
  }
}
