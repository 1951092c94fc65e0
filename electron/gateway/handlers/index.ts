import type { operatorApi } from '@shared/api/operator-api';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';
import { approvalHandlers } from './approvals';
import { changeHandlers } from './changes';
import { executionHandlers } from './executions';
import { historyHandlers } from './history';
import { hostingHandlers } from './hosting';
import { inboxHandlers } from './inbox';
import { networkHandlers } from './network';
import { outputHandlers } from './output';
import { permissionHandlers } from './permissions';
import { rehearsalHandlers } from './rehearsals';
import { secretHandlers } from './secrets';
import { sessionHandlers } from './sessions';
import { settingsHandlers } from './settings';
import { storageHandlers } from './storage';
import { systemHandlers } from './system';
import { taskHandlers } from './tasks';

export function operatorHandlers(
  operator: OperatorFace,
  hasWindow: boolean,
): Handlers<typeof operatorApi> {
  return {
    ...approvalHandlers(operator),
    ...changeHandlers(operator),
    ...executionHandlers(operator),
    ...historyHandlers(operator),
    ...hostingHandlers(operator),
    ...inboxHandlers(operator),
    ...outputHandlers(operator),
    ...networkHandlers(operator),
    ...permissionHandlers(operator),
    ...rehearsalHandlers(operator),
    ...secretHandlers(operator),
    ...sessionHandlers(operator),
    ...storageHandlers(operator),
    ...settingsHandlers(operator),
    ...systemHandlers(operator, hasWindow),
    ...taskHandlers(operator),
  };
}
