import type { Alert } from '@shared/api/events';
import { messageOf } from '@shared/errors';

/** Cleared when an execution's record is next stored. */
export const UNWRITABLE_ALERT = 'history-unwritable';

export function unwritableAlert(cause: unknown): Alert {
  return {
    id: UNWRITABLE_ALERT,
    severity: 'error',
    text: `History cannot be written (${messageOf(cause)}). Check the state folder's disk and its free space; endings are kept in memory until then.`,
  };
}
