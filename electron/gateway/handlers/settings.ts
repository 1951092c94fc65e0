import type { settingsApi } from '@shared/api/settings';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function settingsHandlers(operator: OperatorFace): Handlers<typeof settingsApi> {
  return {
    'settings.general': () => operator.generalSettings(),
    'settings.set': (change) => {
      operator.changeSetting(change);
      return null;
    },
    'settings.shell': () => operator.shellSettings(),
  };
}
