import type { approvalsApi } from '@shared/api/approvals';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function approvalHandlers({ inbox }: OperatorFace): Handlers<typeof approvalsApi> {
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
