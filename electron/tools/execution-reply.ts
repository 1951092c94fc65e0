import type { Failure } from '@shared/errors';
import type { Execution, ExecutionState } from '@shared/execution';
import { KIB } from '@shared/limits';
import { clipText } from '../supervisor/base/output/text-boundaries';
import type { Observation } from '../supervisor/engine/executions/observer';
import { describeState } from '../supervisor/engine/executions/state-wording';
import { describeBoundary, scanTag } from '../supervisor/engine/executions/wording';
import { runningHints } from '../supervisor/engine/sandbox/hints/downloaders';
import type { ExecutionFacts, ObservedFacts } from './facts';
import { MISSING_NOTE, REMOVED_NOTE } from './output-caveats';
import type { ToolContext, ToolReply } from './tool';

/** With the output, this leaves room for the largest notice. */
const MAX_PREAMBLE_BYTES = 3 * KIB;

const NEXT_STEPS: Partial<Record<ExecutionState, string>> = {
  awaiting_approval:
    'This is no denial. Once allowed it runs once, and its result comes as a notice. Do other work meanwhile, or poll with WriteStdin.',
  queued: 'It starts by itself when the session has room and is not paused.',
  running:
    'Its completion comes as a notice, so there is no need to poll. WriteStdin gives its output so far, and StopExecution ends it.',
};

export function executionFacts(execution: Execution, { agent }: ToolContext): ExecutionFacts {
  const { execution_id, state, ending, exit_code, signal, outcome, diagnostic } = execution;
  const { output_bytes, output_lines, artifact, sandbox, hosts } = execution;
  const hints = execution.hints.map(({ kind, text }) => ({ kind, text }));
  const { expires_at, event_count, changes } = execution;
  const wall_ms = agent.executions.wallMs(execution);
  return {
    ...{ execution_id, state, ending, exit_code, signal, outcome, diagnostic },
    ...{ output_bytes, output_lines, wall_ms, artifact, sandbox, hints, hosts },
    ...{ expires_at, event_count, changes },
  };
}

function describeDuration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function preambleOf({ execution, omittedBytes, isMissing }: Observation): string {
  const { execution_id, state, wall_ms, artifact, output_bytes } = execution;
  const duration = wall_ms === undefined ? '' : ` after ${describeDuration(wall_ms)}`;
  const lines = [
    `Execution ${execution_id} ${describeState(execution)}${duration}.`,
    NEXT_STEPS[state],
    scanTag(execution),
    hasStarted(execution) && `Boundary: ${describeBoundary(execution.sandbox)}.`,
    execution.output_removed && REMOVED_NOTE,
    isMissing && MISSING_NOTE,
    omittedBytes > 0 &&
      !isMissing &&
      !execution.output_removed &&
      `${omittedBytes} bytes are not shown. ReadOutput and SearchOutput reach all ${output_bytes} at ${artifact}.`,
    execution.diagnostic,
    ...execution.hints.map((hint) => `Hint: ${hint.text}`),
  ];
  return clipText(lines.filter(Boolean).join('\n'), MAX_PREAMBLE_BYTES);
}

/** An execution's state and unread output. A cancelled call reads none, as nobody would get it. */
export function executionReply(
  executionId: string,
  context: ToolContext,
): ToolReply<ObservedFacts> {
  const { executions } = context.agent;
  const recorded = executions.get(executionId);
  const execution = { ...recorded, hints: [...recorded.hints, ...runningHints(recorded)] };
  const isCancelled = context.call.signal?.aborted === true;
  const seen: Observation = isCancelled
    ? { execution, output: '', omittedBytes: 0 }
    : executions.observe(execution, context.outputBytes);
  const hasRun = execution.started_at !== undefined;
  const silence = execution.output_bytes === 0 ? '\nNo output.' : '\nNo new output.';
  const body = seen.output === '' ? (hasRun ? silence : '') : `\nOutput:\n${seen.output}`;
  return {
    text: preambleOf({ ...seen, execution }) + body,
    facts: {
      ...executionFacts(execution, context),
      output: seen.output,
      omitted_bytes: seen.omittedBytes,
    },
    executionId,
    quotes: seen.quotes,
    concluded: execution.state === 'finished' ? [executionId] : [],
    transcribed: true,
  };
}

const ADVICE = {
  denied: 'Do not work around it: do something else, or ask the operator.',
  launch_failed: 'Mend the cause and call again.',
  cancelled: 'Call again if you still need it.',
};

/** Why a requested execution was not carried out. A command's own status is never such a failure. */
export function startFailure({ ending, diagnostic }: Execution): Failure | undefined {
  if (ending !== 'denied' && ending !== 'launch_failed' && ending !== 'cancelled') return undefined;
  // An operator's note, or the system's own words, may have no full stop to end on.
  const lines = diagnostic ? [diagnostic, ADVICE[ending]] : [ADVICE[ending]];
  return { code: ending, message: lines.join('\n') };
}

/** A result names a boundary only after the start: until then, a requested bypass may be unapproved. */
export function hasStarted({ started_at, state }: Execution): boolean {
  return started_at !== undefined || state === 'running';
}

/** The reply to the call that requested an execution. */
export function startReply(executionId: string, context: ToolContext): ToolReply<ObservedFacts> {
  const reply = executionReply(executionId, context);
  const execution = context.agent.executions.get(executionId);
  const error = startFailure(execution);
  return error === undefined
    ? { ...reply, yielded: execution.state !== 'finished' }
    : { ...reply, facts: { ...reply.facts, error }, isError: true };
}
