import { type Failure, toFailure } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { TranscriptDetail } from '@shared/transcript-event';
import { waitUntil } from '../supervisor/base/runtime/wait-until';
import { errorReply } from './error-reply';
import { executionReply } from './execution-reply';
import type { ToolContext, ToolReply } from './tool';

type Control = Omit<Extract<TranscriptDetail, { kind: 'control' }>, 'kind' | 'by' | 'error'>;

/** Goes on where the disk is full, as an agent must still be able to stop what is filling it. */
export function transcribeControl(control: Control, context: ToolContext, error?: Failure): void {
  const { supervisor, caller, parentEventId } = context;
  const detail = { kind: 'control', by: 'agent', ...control, error } as const;
  supervisor.services.database.attempt(() =>
    supervisor.transcript.append(caller, detail, parentEventId),
  );
}

export async function waitForEnding(
  id: string,
  yieldMs: number,
  context: ToolContext,
): Promise<void> {
  const { supervisor, call } = context;
  const live = supervisor.executions.live(id);
  if (live === undefined) return;
  const deadline = Math.min(call.deadline, call.clock.now() + yieldMs);
  await waitUntil(() => live.isFinished, live.changed, { ...call, deadline });
}

/** What outlasts the call's budget, stuck in the kernel for one, is reported as still stopping. */
export function stopWithinBudget(id: string, context: ToolContext): Promise<void> {
  void context.supervisor.executions.live(id)?.stop();
  return waitForEnding(id, Infinity, context);
}

/**
 * Acts on one of the caller's executions, records the act or its failure in the transcript, and
 * replies once the promise that `act` gives has settled.
 */
export async function controlCall(
  control: Control,
  context: ToolContext,
  act: (execution: Execution) => Promise<unknown>,
): Promise<ToolReply> {
  const { supervisor, caller } = context;
  let execution: Execution | undefined;
  let acted: Promise<unknown>;
  try {
    execution = supervisor.executions.getOwn(caller, control.execution_id);
    acted = act(execution);
  } catch (cause) {
    transcribeControl(control, context, toFailure(cause));
    const reply = errorReply(cause);
    const executionId = execution?.execution_id;
    const facts = { ...reply.facts, execution_id: executionId, state: execution?.state };
    return { ...reply, facts, executionId, transcribed: true };
  }
  transcribeControl(control, context);
  await acted;
  return executionReply(control.execution_id, context);
}
