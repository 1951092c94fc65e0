import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER } from '@shared/session';
import { permissionRequestOf } from '@shared/tools/permission-fields';
import { MONITOR_TIMEOUT_MS } from '@shared/tools/watching-tools';
import { bashProgram } from '../supervisor/engine/executions/bash-program';
import type { ExecutionRequest } from '../supervisor/engine/executions/request';
import { describeState } from '../supervisor/engine/executions/state-wording';
import { describeBoundary } from '../supervisor/engine/executions/wording';
import { executionFacts, startReply } from './execution-reply';
import type { ObservedFacts } from './facts';
import { runInForeground } from './run-in-foreground';
import type { Tool, ToolContext, ToolReply } from './tool';

/** The call stays only through the launch, so that it can report a failure to start. */
function isPastLaunch({ state, started_at }: Execution): boolean {
  return state !== 'running' || started_at !== undefined;
}

/** Reads no output, which leaves the poll's cursor at the start and the events waking. */
function watchingReply(execution: Execution, context: ToolContext): ToolReply<ObservedFacts> {
  const now = context.call.clock.now();
  const { execution_id, expires_at = now, sandbox } = execution;
  const seconds = Math.max(0, Math.round((expires_at - now) / 1000));
  const text = [
    `Monitor ${execution_id} is watching, and expires in ${seconds} s.`,
    'Its events and its ending come as notices, so there is no need to poll. StopExecution ends it.',
    `Boundary: ${describeBoundary(sandbox)}.`,
  ];
  if (execution.state !== 'running')
    text[0] = `Monitor ${execution_id} ${describeState(execution)}.`;
  return {
    text: text.join('\n'),
    facts: { ...executionFacts(execution, context), output: '', omitted_bytes: 0 },
    executionId: execution_id,
    transcribed: true,
    yielded: execution.state !== 'finished',
  };
}

export const monitor: Tool<'Monitor', ObservedFacts> = async (input, context) => {
  const { agent } = context;
  if (agent.caller.owner !== ROOT_OWNER) {
    const message =
      'Only the root agent can start a Monitor. Use Bash with an until loop, or ask the root agent to watch.';
    throw new WatchdeckError('root_only', message);
  }
  const request: ExecutionRequest = {
    kind: 'monitor',
    command: input.command,
    program: bashProgram(input.command),
    stdio: 'split',
    description: input.description,
    workdir: input.workdir,
    requested: permissionRequestOf(input),
    timeoutMs: Math.round(input.timeout_ms ?? MONITOR_TIMEOUT_MS.default),
    isAnswered: isPastLaunch,
    hooks: agent.monitorHooks(),
  };
  const id = await runInForeground(request, Number.POSITIVE_INFINITY, context);
  const execution = agent.executions.get(id);
  if (execution.started_at === undefined) return startReply(id, context);
  return watchingReply(execution, context);
};
