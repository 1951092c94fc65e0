import type { historyApi } from '@shared/api/history';
import { listExecutions } from '../../supervisor/history/execution-queries';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function historyHandlers(supervisor: Supervisor): Handlers<typeof historyApi> {
  const { services, executions, sessions } = supervisor;
  return {
    'history.list': (filter) => {
      if (filter.session_id !== undefined) sessions.get(filter.session_id);
      const stored = listExecutions(services.database, filter);
      return { executions: stored.map((row) => executions.live(row.execution_id)?.record ?? row) };
    },
  };
}
