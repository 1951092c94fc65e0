import type { storageApi } from '@shared/api/storage';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function storageHandlers(operator: OperatorFace): Handlers<typeof storageApi> {
  const { sessions, cleaner } = operator;
  return {
    'storage.usage': () => operator.storageUsage(),
    'storage.cleanup': ({ dry_run, ...selection }, signal) => {
      if (selection.session_id !== undefined) sessions.get(selection.session_id);
      return cleaner.clean(selection, dry_run, signal);
    },
    'storage.cleanup_caches': ({ dry_run, ...selection }, signal) =>
      operator.cacheCleaner.clean(selection, dry_run, signal),
  };
}
