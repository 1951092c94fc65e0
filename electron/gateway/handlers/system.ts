import type { systemApi } from '@shared/api/system';
import { productVersion } from '../../supervisor/base/runtime/installation';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';
import { PROTOCOL_VERSION } from '../rpc/protocol';

export function systemHandlers(
  operator: OperatorFace,
  hasWindow: boolean,
): Handlers<typeof systemApi> {
  const version = productVersion();
  return {
    'system.hello': () => ({
      protocol: PROTOCOL_VERSION,
      version,
      pid: process.pid,
      has_window: hasWindow,
    }),
    'system.snapshot': () => operator.snapshot(),
    'system.probe': () => operator.probeSandbox(),
    'system.pause': ({ paused, session_id }) => {
      operator.setPaused(paused, session_id);
      return null;
    },
    'system.dismissAlert': ({ id }) => {
      operator.dismissAlert(id);
      return null;
    },
  };
}
