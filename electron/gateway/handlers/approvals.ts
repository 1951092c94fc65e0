import type { approvalsApi } from '@shared/api/approvals';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function approvalHandlers({ inbox }: OperatorFace): Handlers<typeof approvalsApi> {
  return {
    'approvals.list': () => inbox.commandCards(),
    'approvals.approve': async (answer) => {
      await inbox.approve(answer);
      return null;
    },
    'approvals.deny': async (answer) => {
      await inbox.deny(answer);
      return null;
    },
  };
}
