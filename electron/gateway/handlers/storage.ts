import type { storageApi } from '@shared/api/storage';
import { freeBytes } from '../../supervisor/base/runtime/disk-space';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function storageHandlers(supervisor: Supervisor): Handlers<typeof storageApi> {
  const { services, sessions, output, retention } = supervisor;
  return {
    'storage.usage': () => ({
      output_bytes: output.meter.usedBytes,
      quota_bytes: services.config.current.output_quota_bytes,
      database_bytes: services.database.sizeBytes(),
      free_bytes: freeBytes(services.places.state),
      retention_days: services.config.current.retention_days,
    }),
    'storage.cleanup': ({ dry_run, ...selection }, signal) => {
      if (selection.session_id !== undefined) sessions.get(selection.session_id);
      return retention.cleaner.clean(selection, dry_run, signal);
    },
  };
}
