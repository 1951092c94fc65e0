import type { historyApi } from '@shared/api/history';
import type { ParsedInputOf } from '@shared/api/operator-api';
import { auditRecord } from '@shared/audit/record';
import type { Execution } from '@shared/execution';
import { ArchiveStore } from '../../supervisor/base/history/archive-store';
import { listExecutions } from '../../supervisor/base/history/execution-queries';
import { SessionStore } from '../../supervisor/base/history/session-store';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

/** As many as a list can offer. */
const MAX_LISTED_SESSIONS = 2000;

export function historyHandlers(supervisor: Supervisor): Handlers<typeof historyApi> {
  const { services, executions, sessions, ledger } = supervisor;
  const archive = new ArchiveStore(services.database);
  const sessionStore = new SessionStore(services.database);

  function page(request: ParsedInputOf<'history.list'>): {
    executions: Execution[];
    next?: number;
  } {
    const { before, limit, ...filter } = request;
    if (filter.session_id !== undefined) sessions.get(filter.session_id);
    const { rows, next } = listExecutions(services.database, filter, { before, limit });
    // What has not finished, or whose ending could not be stored yet, is newer in memory.
    const current = rows.map(({ execution }) =>
      execution.state === 'finished' ? execution : executions.get(execution.execution_id),
    );
    return { executions: current, next };
  }

  return {
    'history.list': page,
    'history.audit': (request) => {
      const { executions: found, next } = page(request);
      const records = found.map((execution) => {
        const decisions = ledger.store.decisions(execution.execution_id);
        return auditRecord(execution, sessions.get(execution.session_id), decisions);
      });
      return { records, next };
    },
    'history.activity': ({ since, until }) => archive.periods(since, until),
    'history.sessions': () =>
      [
        ...sessionStore.open().toReversed(),
        ...sessionStore.recentlyClosed(MAX_LISTED_SESSIONS),
      ].map(({ id, name, workspace }) => ({ id, name, workspace })),
  };
}
