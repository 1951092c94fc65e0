import type { settingsApi } from '@shared/api/settings';
import { configPath } from '../../supervisor/base/config/config-path';
import { generalSettings } from '../../supervisor/base/config/general-settings';
import { appliedSettings } from '../../supervisor/features/jobs/applied-settings';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function settingsHandlers({ services, machine }: Supervisor): Handlers<typeof settingsApi> {
  return {
    'settings.general': () => ({
      config_path: configPath(services.places),
      settings: generalSettings(services.config),
    }),
    'settings.shell': () => ({
      config_path: configPath(services.places),
      settings: appliedSettings(services.config, machine),
    }),
  };
}
