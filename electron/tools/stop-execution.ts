import { controlCall } from './control-call';
import type { Tool } from './tool';

export const stopExecution: Tool<'StopExecution'> = ({ execution_id }, context) =>
  controlCall({ action: 'stop', execution_id }, context, () =>
    context.supervisor.executions.stop(execution_id),
  );
