import type { outputApi } from '@shared/api/output';
import { readRows } from '../../supervisor/base/output/rows';
import { findText } from '../../supervisor/base/output/search/find';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function outputHandlers(supervisor: Supervisor): Handlers<typeof outputApi> {
  const { executions, sessions, output } = supervisor;
  const { searches } = supervisor.retention;
  return {
    'output.rows': ({ execution_id, at, each_side }) =>
      output.withReader(executions.get(execution_id), (reader, lines) =>
        readRows(reader, lines, at, each_side),
      ),
    'output.find': ({ execution_id, ...request }, signal) =>
      output.withReader(executions.get(execution_id), (reader) =>
        findText(reader, request, signal),
      ),
    'search.start': async ({ pattern, filter }, signal) => {
      if (filter.session_id !== undefined) sessions.get(filter.session_id);
      return { id: await searches.start(pattern, filter, signal) };
    },
    'search.next': ({ id }) => searches.next(id),
    'search.cancel': ({ id }) => {
      searches.cancel(id);
      return null;
    },
  };
}
