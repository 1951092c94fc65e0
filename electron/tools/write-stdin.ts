import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { YIELD_MS } from '@shared/limits';
import { clampYield } from '@shared/tools/fields';
import { CTRL_C } from '../supervisor/engine/executions/controls';
import { controlCall } from './control-call';
import type { ControlFacts } from './facts';
import type { Tool } from './tool';

function checkPollable({ execution_id, kind, yielded }: Execution): void {
  if (kind !== 'batch_eval' || yielded) return;
  const message = `${execution_id} is a batch Eval, which settles in its own call. ReadOutput gives its output again.`;
  throw new WatchdeckError('not_pollable', message);
}

export const writeStdin: Tool<'WriteStdin', ControlFacts> = (input, context) => {
  const { execution_id, chars = '' } = input;
  const { executions } = context.agent;
  const { call } = context;
  const action = chars === '' ? 'poll' : chars === CTRL_C ? 'interrupt' : 'input';
  const defaultMs = action === 'poll' ? YIELD_MS.poll : YIELD_MS.input;
  const control = { action, execution_id, chars: action === 'input' ? chars : undefined } as const;
  return controlCall(control, context, (execution) => {
    checkPollable(execution);
    if (action === 'interrupt') executions.interrupt(execution);
    if (action === 'input') executions.type(execution, chars);
    const yieldAt = call.clock.now() + clampYield(input.yield_time_ms, defaultMs);
    return executions.waitForEnding(execution, {
      ...call,
      deadline: Math.min(call.deadline, yieldAt),
    });
  });
};
