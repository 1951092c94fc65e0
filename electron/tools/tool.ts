import type { ProgressListener } from '@shared/api/agent-api';
import type { CallTerms } from '@shared/client-guards';
import type { Failure } from '@shared/errors';
import type { ExecutionState } from '@shared/execution';
import type { Notice } from '@shared/notice';
import type { ToolInput, ToolName } from '@shared/tools/catalog';
import type { Quote } from '../supervisor/base/output/quotes';
import type { WaitBounds } from '../supervisor/base/runtime/wait-until';
import type { AgentFace, Mail } from '../supervisor/faces/agent-face';
import type { FailureFacts } from './facts';

export interface ToolContext {
  agent: AgentFace;
  /** The connection's budget for this call, and its cancellation. */
  call: WaitBounds;
  /** How much output the reply has room for. */
  outputBytes: number;
  /** The `ToolCall` that this call is part of. */
  parentEventId?: number;
  terms?: CallTerms;
  /** Tells the client why the call waits. */
  report?: ProgressListener;
}

export interface ToolReply<Facts = object> {
  text: string;
  /** The result for a program. `error` and `state` mean the same for every tool. */
  facts: Facts & { error?: Failure; state?: ExecutionState };
  isError?: boolean;
  /** The execution under whose row the call is recorded. */
  executionId?: string;
  /** The parts of `text` that are that execution's output, which its record need not repeat. */
  quotes?: Quote[];
  /** The executions whose final result this reply holds. */
  concluded?: string[];
  /** The tool has put the call in the transcript itself. */
  transcribed?: boolean;
  /** What the call started is not over, so a `ToolCall` goes no further. */
  yielded?: boolean;
}

/** How a tool's results are written out for a model. */
export interface ReplyFormat {
  failure(cause: unknown): ToolReply<FailureFacts>;
  /** What one notice adds to a result's text. */
  notice(notice: Notice): string;
  /** A result's whole text. `facts` hold the mail already. */
  withMail(text: string, mail: Mail, facts: object): string;
}

/** Makes a further call on the same caller's behalf. */
export type Dispatch = (name: string, input: unknown, context: ToolContext) => Promise<ToolReply>;

/** Throws a `WatchdeckError` where the call cannot be carried out. */
export type Tool<Name extends ToolName, Facts> = (
  input: ToolInput<Name>,
  context: ToolContext,
  dispatch: Dispatch,
) => ToolReply<Facts> | Promise<ToolReply<Facts>>;
