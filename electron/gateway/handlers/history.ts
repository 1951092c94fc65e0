import type { historyApi } from '@shared/api/history';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function historyHandlers({ history }: OperatorFace): Handlers<typeof historyApi> {
  return {
    'history.list': (request) => history.list(request),
    'history.audit': (request) => history.audit(request),
    'history.count': (filter, signal) => history.count(filter, signal),
    'history.turns': (request) => history.turns(request),
    'history.activity': (period) => history.activity(period),
    'history.sessions': () => history.sessions(),
  };
}
