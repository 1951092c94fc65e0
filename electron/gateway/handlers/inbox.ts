import type { inboxApi } from '@shared/api/inbox';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function inboxHandlers({ inbox }: OperatorFace): Handlers<typeof inboxApi> {
  return {
    'inbox.list': () => inbox.list(),
    'inbox.answer': async ({ id, answers }) => {
      await inbox.respond(id, { verb: 'answer', answers });
      return null;
    },
    'inbox.dismiss': async ({ id }) => {
      await inbox.respond(id, { verb: 'dismiss' });
      return null;
    },
  };
}
