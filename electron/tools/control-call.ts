import { type Failure, toFailure } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { TranscriptDetail } from '@shared/transcript-event';
import { executionReply } from './execution-reply';
import type { ControlFacts } from './facts';
import { textFormat } from './text-format';
import type { ToolContext, ToolReply } from './tool';

type Control = Omit<Extract<TranscriptDetail, { kind: 'control' }>, 'kind' | 'by' | 'error'>;

export function transcribeControl(control: Control, context: ToolContext, error?: Failure): void {
  const detail = { kind: 'control', by: 'agent', ...control, error } as const;
  context.agent.transcribe(detail, context.parentEventId);
}

/**
 * Acts on one of the caller's executions, records the act or its failure in the transcript, and
 * replies once the promise that `act` gives has settled.
 */
export async function controlCall(
  control: Control,
  context: ToolContext,
  act: (execution: Execution) => Promise<unknown>,
): Promise<ToolReply<ControlFacts>> {
  let execution: Execution | undefined;
  let acted: Promise<unknown>;
  try {
    execution = context.agent.executions.get(control.execution_id);
    acted = act(execution);
  } catch (cause) {
    transcribeControl(control, context, toFailure(cause));
    const reply = textFormat.failure(cause);
    const executionId = execution?.execution_id;
    const facts = { ...reply.facts, execution_id: executionId, state: execution?.state };
    return { ...reply, facts, executionId, transcribed: true };
  }
  transcribeControl(control, context);
  await acted;
  return executionReply(control.execution_id, context);
}
