import { attend } from '../supervisor/engine/executions/foreground';
import type { ExecutionRequest } from '../supervisor/engine/executions/request';
import type { ToolContext } from './tool';

/** Requests an execution, and gives its id once it has finished or yielded. */
export async function runInForeground(
  request: ExecutionRequest,
  yieldMs: number,
  { supervisor, caller, call, parentEventId }: ToolContext,
): Promise<string> {
  const id = supervisor.executions.submit(caller, { ...request, parentEventId });
  const live = supervisor.executions.live(id);
  if (live !== undefined) await attend(live, yieldMs, call, request.isAnswered);
  return id;
}
