import type { outputApi } from '@shared/api/output';
import { readRows } from '../../supervisor/base/output/rows';
import { findText } from '../../supervisor/base/output/search/find';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function outputHandlers(operator: OperatorFace): Handlers<typeof outputApi> {
  const { executions, sessions, searches } = operator;
  return {
    'output.rows': ({ execution_id, at, each_side }) =>
      executions.withReader(execution_id, (reader, lines) =>
        readRows(reader, lines, at, each_side),
      ),
    'output.find': ({ execution_id, ...request }, signal) =>
      executions.withReader(execution_id, (reader) => findText(reader, request, signal)),
    'search.start': async ({ filter, ...typed }, signal) => {
      if (filter.session_id !== undefined) sessions.get(filter.session_id);
      return { id: await searches.start(typed, filter, signal) };
    },
    'search.next': ({ id }) => searches.next(id),
    'search.cancel': ({ id }) => {
      searches.cancel(id);
      return null;
    },
  };
}
