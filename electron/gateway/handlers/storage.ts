import type { storageApi } from '@shared/api/storage';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function storageHandlers(operator: OperatorFace): Handlers<typeof storageApi> {
  const { sessions, cleaner, changes } = operator;
  return {
    'storage.usage': () => operator.storageUsage(),
    'storage.cleanup': async ({ dry_run, ...selection }, signal) => {
      if (selection.session_id !== undefined) sessions.get(selection.session_id);
      const report = await cleaner.clean(selection, dry_run, signal);
      return { ...report, checkpoints: await changes.upkeep.clean(selection, dry_run) };
    },
    'storage.cleanup_caches': ({ dry_run, ...selection }, signal) =>
      operator.cacheCleaner.clean(selection, dry_run, signal),
  };
}
