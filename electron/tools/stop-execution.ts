import { controlCall } from './control-call';
import type { ControlFacts } from './facts';
import type { Tool } from './tool';

export const stopExecution: Tool<'StopExecution', ControlFacts> = ({ execution_id }, context) =>
  controlCall({ action: 'stop', execution_id }, context, (execution) =>
    context.agent.executions.stop(execution, context.call),
  );
