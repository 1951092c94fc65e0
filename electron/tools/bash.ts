import { YIELD_MS } from '@shared/limits';
import { clampYield } from '@shared/tools/fields';
import { permissionRequestOf } from '@shared/tools/permission-fields';
import { bashProgram } from '../supervisor/engine/executions/bash-program';
import type { ExecutionRequest } from '../supervisor/engine/executions/request';
import { startReply } from './execution-reply';
import type { ObservedFacts } from './facts';
import { runInForeground } from './run-in-foreground';
import type { Tool } from './tool';

export const bash: Tool<'Bash', ObservedFacts> = async (input, context) => {
  const request: ExecutionRequest = {
    kind: 'bash',
    command: input.command,
    program: bashProgram(input.command),
    stdio: input.tty ? 'pty' : 'merged',
    description: input.description,
    workdir: input.workdir,
    requested: permissionRequestOf(input),
  };
  const id = await runInForeground(
    request,
    context.terms?.wait_ms ?? clampYield(input.yield_time_ms, YIELD_MS.bash),
    context,
  );
  return startReply(id, context);
};
