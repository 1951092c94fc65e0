import type { ToolInput, ToolName } from '@shared/tools/catalog';
import type { Caller } from '../supervisor/base/runtime/caller';
import type { WaitBounds } from '../supervisor/base/runtime/wait-until';
import type { Supervisor } from '../supervisor/supervisor';

export interface ToolContext {
  supervisor: Supervisor;
  caller: Caller;
  /** The connection's budget for this call, and its cancellation. */
  call: WaitBounds;
  /** How much output the reply has room for. */
  outputBytes: number;
  /** The `ToolCall` that this call is part of. */
  parentEventId?: number;
}

export interface ToolReply {
  text: string;
  facts: Record<string, unknown>;
  isError?: boolean;
  /** The text is the facts as JSON, so notices go inside it. */
  isJson?: boolean;
  /** The execution under whose row the call is recorded. */
  executionId?: string;
  /** The executions whose final result this reply holds. */
  concluded?: string[];
  /** The tool has put the call in the transcript itself. */
  transcribed?: boolean;
  /** What the call started is not over, so a `ToolCall` goes no further. */
  yielded?: boolean;
}

/** Makes a further call on the same caller's behalf. */
export type Dispatch = (name: string, input: unknown, context: ToolContext) => Promise<ToolReply>;

/** Throws a `WatchdeckError` where the call cannot be carried out. */
export type Tool<Name extends ToolName> = (
  input: ToolInput<Name>,
  context: ToolContext,
  dispatch: Dispatch,
) => ToolReply | Promise<ToolReply>;
