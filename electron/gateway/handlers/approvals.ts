import type { approvalsApi } from '@shared/api/approvals';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function approvalHandlers({ permissions }: Supervisor): Handlers<typeof approvalsApi> {
  const { inbox } = permissions;
  return {
    'approvals.list': () => inbox.list(),
    'approvals.approve': (answer) => {
      inbox.approve(answer);
      return null;
    },
    'approvals.deny': (answer) => {
      inbox.deny(answer);
      return null;
    },
  };
}
