import type { ExecutionRequest } from '../supervisor/engine/executions/request';
import type { ToolContext } from './tool';

/** Requests an execution, and gives its id once it has finished or yielded. */
export function runInForeground(
  request: ExecutionRequest,
  yieldMs: number,
  { agent, call, parentEventId, terms, report }: ToolContext,
): Promise<string> {
  return agent.executions.run({ ...request, parentEventId, terms }, yieldMs, call, report);
}
