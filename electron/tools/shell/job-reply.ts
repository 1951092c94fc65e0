import type { Failure } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { KIB, MAX_RESULT_BYTES } from '@shared/limits';
import type { Quote } from '../../supervisor/base/output/quotes';
import { describeState } from '../../supervisor/engine/executions/state-wording';
import { describeBoundary, scanTag } from '../../supervisor/engine/executions/wording';
import { executionFacts, hasStarted, startFailure } from '../execution-reply';
import type { ExecutionFacts } from '../facts';
import type { ToolContext, ToolReply } from '../tool';
import { jsonReply, type ShellFacts } from './json-reply';
import { type Streams, streamsOf } from './streams';
import { timeoutMessage, warningOf } from './warning';

/** Some clients cut an error result at 10,000 characters, which would break its JSON. */
const ERROR_OUTPUT_BYTES = 6 * KIB;
/** Kept for the verdict, the warning and the fields that delivery adds. */
const VERDICT_BYTES = 1.5 * KIB;
/** Past this the grants are left to `boundary`, which names as many as fit. */
const MAX_GRANTS_BYTES = 2 * KIB;

/** The `status` of a job that is not over, and of one that ran to any end. */
export interface Statuses {
  unfinished: 'ok' | 'running';
  finished: 'ok' | 'done' | 'cancelled';
}

interface Verdict {
  exit_status_known: boolean;
  exit_code: number | null;
  ok: boolean | null;
  command_status: 'success' | 'failed' | 'unknown';
}

interface CommonFacts extends Omit<ExecutionFacts, 'exit_code' | 'sandbox'> {
  job_id: string;
  boundary?: string;
  sandbox: Partial<Execution['sandbox']>;
}

type FinishedFacts = ShellFacts &
  Partial<Verdict & Streams> & { error?: Failure; warning?: string };
export type JobFacts = CommonFacts & FinishedFacts;

function verdictOf({ ending, exit_code }: Execution): Verdict {
  if (ending === 'lost') {
    return { exit_status_known: false, exit_code: null, ok: null, command_status: 'unknown' };
  }
  return {
    exit_status_known: ending === 'exited' || ending === 'signaled' || ending === 'interrupted',
    exit_code: exit_code ?? null,
    ok: exit_code === 0,
    command_status: exit_code === 0 ? 'success' : 'failed',
  };
}

function commonFacts(execution: Execution, context: ToolContext): CommonFacts {
  const { sandbox, execution_id } = execution;
  const isLong = JSON.stringify(sandbox).length > MAX_GRANTS_BYTES;
  return {
    job_id: execution_id,
    ...executionFacts(execution, context),
    boundary: hasStarted(execution) ? describeBoundary(sandbox) : undefined,
    sandbox: isLong
      ? { ...sandbox, grants: undefined, network: sandbox.network !== false }
      : sandbox,
  };
}

async function finishedFacts(
  execution: Execution,
  status: Statuses['finished'],
  { agent, outputBytes }: ToolContext,
): Promise<FinishedFacts & { quotes?: Quote[] }> {
  const error = startFailure(execution);
  if (error !== undefined && status !== 'cancelled') {
    return { status: 'error', message: error.message, error };
  }
  if (execution.ending === 'timed_out') {
    const message = timeoutMessage(execution);
    const room = Math.min(outputBytes, ERROR_OUTPUT_BYTES);
    const streams = await streamsOf(execution, agent.executions, room);
    return { status: 'error', message, error: { code: 'timed_out', message }, ...streams };
  }
  const streams = await streamsOf(execution, agent.executions, outputBytes);
  return {
    status,
    message: scanTag(execution),
    ...verdictOf(execution),
    warning: warningOf(execution, streams),
    ...streams,
  };
}

/** In a `ToolCall` the streams get the call's share, and else all that the other fields leave. */
function streamRoom(common: CommonFacts, { parentEventId, outputBytes }: ToolContext): number {
  if (parentEventId !== undefined) return outputBytes;
  const left = MAX_RESULT_BYTES - VERDICT_BYTES - Buffer.byteLength(JSON.stringify(common));
  return Math.max(outputBytes, left);
}

/** A job as it stands, in the `shell` tool's own fields. */
export async function jobReply(
  id: string,
  statuses: Statuses,
  context: ToolContext,
): Promise<ToolReply<JobFacts>> {
  const { agent, call } = context;
  const execution = agent.executions.get(id);
  const common = commonFacts(execution, context);
  const recorded = { executionId: id, transcribed: true };
  if (execution.state !== 'finished') {
    const message = `Job ${id} ${describeState(execution)}. Its completion comes as a notice; poll it then.`;
    const reply = jsonReply({ status: statuses.unfinished, message, ...common });
    return { ...reply, ...recorded, yielded: true };
  }
  const outputBytes = streamRoom(common, context);
  const { quotes, ...facts } = await finishedFacts(execution, statuses.finished, {
    ...context,
    outputBytes,
  });
  if (!call.signal?.aborted) agent.executions.markEndingSeen(execution);
  // The action's own fields come first, and win.
  return { ...jsonReply({ ...facts, ...common, ...facts }), ...recorded, quotes, concluded: [id] };
}
