import type { sessionsApi } from '@shared/api/sessions';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function sessionHandlers(operator: OperatorFace): Handlers<typeof sessionsApi> {
  return {
    'sessions.list': () => operator.sessions.all(),
    'sessions.create': (options) => operator.sessions.create(options),
    'sessions.update': (settings) => operator.updateSession(settings),
    'sessions.activity': () => operator.history.recentActivity(),
    'sessions.close': ({ session_id }) => operator.closeSession(session_id),
    'sessions.reply': async ({ session_id, text }) => {
      await operator.reply(session_id, text);
      return null;
    },
    'sessions.send': (message) => operator.sendMessage(message),
    'sessions.transcript': (page) => operator.history.transcript(page),
  };
}
