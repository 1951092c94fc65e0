import type { Notice } from '@shared/notice';
import { tellsOfEnding } from '@shared/notice';
import type { TranscriptDetail } from '@shared/transcript-event';
import type { Caller } from '../base/runtime/caller';
import type { WaitBounds } from '../base/runtime/wait-until';
import type { ExecutionHooks, ExecutionRequest, Program } from '../engine/executions/request';
import type { Transcript } from '../engine/sessions/transcript';
import { evaluationHooks } from '../features/eval/evaluation';
import type { Evaluators } from '../features/eval/evaluators';
import { appliedSettings, timeoutCeiling } from '../features/jobs/applied-settings';
import { chooseShell, shellProgram } from '../features/jobs/shell-kinds';
import { StreamSamples } from '../features/jobs/stream-samples';
import { Watch } from '../features/monitors/watch';
import type { Supervisor } from '../supervisor';
import { OwnExecutions } from './own-executions';

type Evaluation = Omit<Parameters<Evaluators['evaluatorFor']>[0], 'sessionId'>;
type CallRecord = Omit<Parameters<Transcript['addToolRecord']>[1], 'owner'>;
type Hooks = ExecutionRequest['hooks'];

/** The notices that ride on one result. */
export interface Mail {
  notices: Notice[];
  /** How many notices stay queued for lack of room. */
  surplus: number;
  /** Absent where it makes no difference whether the result arrives. */
  settle?(delivered: boolean): void;
}

/** All that a tool can do, on behalf of one caller. */
export class AgentFace {
  readonly executions: OwnExecutions;

  constructor(
    private readonly supervisor: Supervisor,
    readonly caller: Caller,
  ) {
    this.executions = new OwnExecutions(supervisor, caller);
  }

  get workspace(): string {
    return this.supervisor.sessions.get(this.caller.sessionId).workspace;
  }

  /** A caller that makes a call is present, also where it had been reported as gone. */
  beginCall(): void {
    this.supervisor.sessions.touch(this.caller);
    this.supervisor.mailbox.rejoin(this.caller);
  }

  /** Gives the id of the transcript's row under which the batch's calls are recorded. */
  beginBatch(count: number): number {
    return this.supervisor.transcript.append(this.caller, { kind: 'batch', count }).id;
  }

  /** Goes on where the disk is full, as an agent must still be able to stop what is filling it. */
  transcribe(detail: TranscriptDetail, parentEventId: number | undefined): void {
    const { services, transcript } = this.supervisor;
    services.database.attempt(() => transcript.append(this.caller, detail, parentEventId));
  }

  /** Keeps a call's input and result with the execution that it was about. */
  recordCall(executionId: string, call: CallRecord): void {
    const { services, transcript } = this.supervisor;
    const { owner } = this.caller;
    services.database.attempt(() => transcript.addToolRecord(executionId, { owner, ...call }));
  }

  /** True as soon as there is a notice that wakes the caller. */
  async waitForMail(bounds: WaitBounds): Promise<boolean> {
    this.supervisor.sessions.getOpen(this.caller.sessionId);
    const isWoken = await this.supervisor.mailbox.waitForWaking(this.caller, bounds);
    if (isWoken) this.supervisor.wakeUps.woken.emit(this.caller.sessionId);
    return isWoken;
  }

  /** Takes the unread mail that fits a result, which holds the endings of the `concluded` executions. */
  takeMail(concluded: string[], fits: (notice: Notice) => boolean): Mail {
    const { mailbox, ledger, services } = this.supervisor;
    const lease = mailbox.lease(this.caller, {
      // This result tells of that ending itself, so its notice comes with the next one.
      holdBack: ({ kind, execution_id = '' }) =>
        tellsOfEnding(kind) && concluded.includes(execution_id),
      fits,
    });
    const { notices, surplus } = lease;
    const retried = concluded.filter((id) => ledger.store.hasRetryKey(id));
    if (notices.length + retried.length === 0) return { notices, surplus };

    const acknowledge = (): void => {
      lease.acknowledge();
      for (const id of retried) ledger.store.clearRetryKey(id);
    };
    const settle = (delivered: boolean): void => {
      if (!delivered || !services.database.attempt(acknowledge)) lease.release();
    };
    return { notices, surplus, settle };
  }

  addReminder(dueAt: number, message: string): string {
    return this.supervisor.reminders.add(this.caller, dueAt, message);
  }

  cancelReminder(id: string): void {
    this.supervisor.reminders.cancel(this.caller, id);
  }

  /** The parts of a request that evaluate an expression. */
  evaluation(wanted: Evaluation): Pick<ExecutionRequest, 'program' | 'timeoutMs' | 'hooks'> {
    const { evaluators, services } = this.supervisor;
    const evaluator = evaluators.evaluatorFor({ ...wanted, sessionId: this.caller.sessionId });
    return {
      program: evaluator.program,
      timeoutMs: services.config.current.eval.timeout_ms,
      hooks: (live) => evaluationHooks(live, evaluator),
    };
  }

  /** Each line of the command's stdout becomes an event in the caller's mail. */
  monitorHooks(): Hooks {
    return (live) => new Watch(live, this.supervisor.mailbox, this.supervisor.services);
  }

  /** Keeps the two streams apart, for `executions.streamSamples`. */
  samplingHooks(): Hooks {
    const samples = new StreamSamples();
    return (live): ExecutionHooks => ({
      output: (stream, bytes) => samples.add(stream, bytes),
      drained: () => samples.save(this.supervisor.output.rawPath(live.record)),
    });
  }

  /** Reminds the caller of a job that is still running after `delayMs`. */
  reminderHooks(delayMs: number): Hooks {
    return (live): ExecutionHooks => {
      this.supervisor.reminders.addForJob(live, delayMs);
      return {};
    };
  }

  /** Runs a command in the shell that the operator configured. */
  shellProgram(command: string): Program {
    const { services, machine } = this.supervisor;
    const { kind } = chooseShell(services.config.current.shell_kind, machine);
    return shellProgram(kind, command, machine);
  }

  shellSettings(): ReturnType<typeof appliedSettings> {
    return appliedSettings(this.supervisor.services.config, this.supervisor.machine);
  }

  get shellTimeoutCeilingSeconds(): number {
    return timeoutCeiling(this.supervisor.machine.env).seconds;
  }
}
