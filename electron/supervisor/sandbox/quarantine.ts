import type { Execution, Hint } from '@shared/execution';
import type { Alerts } from '../runtime/alerts';
import { checkTripwires, type Tripwire } from './tripwires';

/** Checks the tripwires after a command, and tells the operator and the agent what was moved. */
export function quarantine(
  alerts: Alerts,
  { execution_id, session_id }: Execution,
  tripwires: Tripwire[],
): Hint[] {
  const findings = checkTripwires(tripwires).join(' ');
  if (!findings) return [];
  alerts.raise({
    id: `protected-name:${execution_id}`,
    severity: 'warning',
    session_id,
    text: `${findings} The command was ${execution_id}. Read what was moved before you move it back.`,
  });
  return [{ kind: 'protected_path', text: `${findings} The operator has been told.` }];
}
