import { PROTOCOL_VERSION, type systemApi } from '@shared/api/system';
import { productVersion } from '../../supervisor/base/runtime/installation';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function systemHandlers(
  supervisor: Supervisor,
  hasWindow: boolean,
): Handlers<typeof systemApi> {
  const { executions, sessions, sandbox, status, services } = supervisor;
  const version = productVersion();
  return {
    'system.hello': () => ({
      protocol: PROTOCOL_VERSION,
      version,
      pid: process.pid,
      has_window: hasWindow,
    }),
    'system.snapshot': () => supervisor.snapshot(),
    'system.probe': async () => {
      const health = await sandbox.probe();
      status.refresh();
      executions.rejudge();
      return health;
    },
    'system.pause': ({ paused, session_id }) => {
      if (session_id === undefined) {
        executions.setPaused(paused);
      } else {
        sessions.update(session_id, { paused });
        executions.startQueued(session_id);
      }
      return null;
    },
    'system.dismissAlert': ({ id }) => {
      services.alerts.clear(id);
      return null;
    },
  };
}
