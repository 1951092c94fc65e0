import type { operatorApi } from '@shared/api/operator-api';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';
import { approvalHandlers } from './approvals';
import { executionHandlers } from './executions';
import { historyHandlers } from './history';
import { networkHandlers } from './network';
import { outputHandlers } from './output';
import { permissionHandlers } from './permissions';
import { rehearsalHandlers } from './rehearsals';
import { sessionHandlers } from './sessions';
import { settingsHandlers } from './settings';
import { storageHandlers } from './storage';
import { systemHandlers } from './system';
import { taskHandlers } from './tasks';

export function operatorHandlers(
  supervisor: Supervisor,
  hasWindow: boolean,
): Handlers<typeof operatorApi> {
  return {
    ...approvalHandlers(supervisor),
    ...executionHandlers(supervisor),
    ...historyHandlers(supervisor),
    ...outputHandlers(supervisor),
    ...networkHandlers(supervisor),
    ...permissionHandlers(supervisor),
    ...rehearsalHandlers(supervisor),
    ...sessionHandlers(supervisor),
    ...storageHandlers(supervisor),
    ...settingsHandlers(supervisor),
    ...systemHandlers(supervisor, hasWindow),
    ...taskHandlers(supervisor),
  };
}
