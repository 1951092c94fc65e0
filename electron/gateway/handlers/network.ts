import type { networkApi } from '@shared/api/network';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function networkHandlers({
  network,
  ports,
  sessions,
}: OperatorFace): Handlers<typeof networkApi> {
  const { hostCards } = network;
  return {
    'hostCards.list': () => hostCards.workspaces(),
    'hostCards.get': ({ session_id }) => {
      const session = sessions.get(session_id);
      return {
        available: network.hasProxy && hostCards.areOfferedTo(session),
        enabled: hostCards.areOnIn(session.workspace),
      };
    },
    'hostCards.set': ({ workspace, enabled }) =>
      // A workspace that is gone can still be turned off.
      hostCards.turn(enabled ? sessions.draft({ workspace }).workspace : workspace, enabled),
    'ports.list': ({ session_id }) => ports.list(session_id && sessions.get(session_id).id),
    'ports.publish': async ({ session_id, port }) => ({
      host_port: await ports.publish(sessions.get(session_id).id, port),
    }),
    'ports.close': ({ session_id, port }) => {
      ports.close(sessions.get(session_id).id, port);
      return null;
    },
  };
}
