import type { executionsApi } from '@shared/api/executions';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function executionHandlers({ executions }: OperatorFace): Handlers<typeof executionsApi> {
  return {
    'executions.live': () => executions.allLive(),
    'executions.get': ({ execution_id }) => executions.details(execution_id),
    'executions.toolRecords': ({ execution_id }) => executions.toolRecords(execution_id),
    'executions.interrupt': ({ execution_id }) => {
      executions.interrupt(execution_id);
      return null;
    },
    'executions.stop': ({ execution_id }) => executions.stop(execution_id),
    'executions.stopAll': ({ session_id }) => executions.stopAll(session_id),
    'executions.type': ({ execution_id, chars }) => {
      executions.type(execution_id, chars);
      return null;
    },
    'executions.resize': ({ execution_id, columns, rows }) => {
      executions.resize(execution_id, columns, rows);
      return null;
    },
    'output.preview': ({ execution_id }) => executions.preview(execution_id),
    'output.read': (request, signal) => executions.read(request, signal),
  };
}
