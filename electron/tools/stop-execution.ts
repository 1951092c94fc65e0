import { controlCall, stopWithinBudget } from './control-call';
import type { Tool } from './tool';

export const stopExecution: Tool<'StopExecution'> = ({ execution_id }, context) =>
  controlCall({ action: 'stop', execution_id }, context, () =>
    stopWithinBudget(execution_id, context),
  );
