import type { CallTerms } from '@shared/client-guards';
import type { Execution, ExecutionKind, PermissionRequest } from '@shared/execution';
import type { NoticeDraft } from '../../base/history/notice-store';
import type { Launcher, LaunchSpec, OutputStream } from '../../base/process/launch-spec';
import type { Subject } from '../permissions/verdict';
import type { LiveExecution } from './live-execution';

/** The process that carries out a command. */
export interface Program extends Pick<LaunchSpec, 'argv' | 'payload'> {
  dialect: Subject['dialect'];
  /** Added to the session's environment. */
  env?: Record<string, string>;
}

/** How one kind of execution differs from a plain command. */
export interface ExecutionHooks {
  /** Starts the work in place of a child process. */
  launcher?: Launcher;
  /** Sees output once it is in the spool. The bytes are borrowed. */
  output?(stream: OutputStream, bytes: Buffer): void;
  /** Runs after the last output, while the record can still be amended. */
  drained?(): void;
  /** Runs as it settles, inside the transaction, and may replace the notice of its ending. */
  settling?(execution: Execution, notice: NoticeDraft): NoticeDraft;
}

/** What a tool asks the engine to run. */
export interface ExecutionRequest {
  kind: ExecutionKind;
  /** What is judged, shown and recorded. */
  command: string;
  program: Program;
  stdio: LaunchSpec['stdio'];
  description?: string;
  /** Relative to the workspace. It never moves the boundary. */
  workdir?: string;
  requested?: PermissionRequest;
  terms?: CallTerms;
  /** Counted from the start of the process. */
  timeoutMs?: number;
  durable?: boolean;
  /** The client of a task's agent. No tool sets this. */
  startsAgent?: boolean;
  /** False where an identical request is never a retry of this one. */
  joinable?: boolean;
  /** The `ToolCall` that it is part of. */
  parentEventId?: number;
  /** Lets its call return before it has finished, once any card has been answered. */
  isAnswered?(execution: Execution): boolean;
  /** Called once, as soon as the execution exists. */
  hooks?(execution: LiveExecution): ExecutionHooks;
}
