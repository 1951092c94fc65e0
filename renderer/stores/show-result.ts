import { executionRowKey } from '@shared/transcript/rows';
import { call } from './api';
import { closeDialog, openDialog } from './dialogs';
import { openSection } from './disclosure';
import { useHosts } from './hosts';
import { type ExecutionRef, selectSession, showSessionTab, useNavigation } from './navigation';
import { type Jump, useJump } from './reading';
import { loadBackTo } from './transcript';

/** Leaves a little of the rows above in sight. */
const ROW_OFFSET = -72;

/** Opens an execution's initiating row, wherever it is, and says whether there is one. */
export async function revealRow(
  { host, executionId }: ExecutionRef,
  purpose: Jump['purpose'],
): Promise<boolean> {
  const found = await call(host, 'executions.get', { execution_id: executionId }).catch(() => null);
  if (found?.event_id === undefined) return false;
  const { session_id: sessionId, owner } = found.execution;
  if (!useHosts.getState().states.get(host)?.sessions.has(sessionId)) return false;

  const { selection } = useNavigation.getState();
  const inOwnersPart = selection?.sessionId === sessionId && selection.owner === owner;
  selectSession({ host, sessionId, owner: inOwnersPart ? owner : undefined });
  showSessionTab('activity');
  if (!(await loadBackTo(found.event_id))) return false;

  const rowKey = executionRowKey(executionId);
  openSection(host, rowKey);
  useJump.setState({
    jump: { to: { rowKey, eventId: found.event_id, offset: ROW_OFFSET }, purpose },
  });
  return true;
}

/** The original row, or else read-only evidence, which says so where nothing is left. */
export async function showResult(execution: ExecutionRef): Promise<void> {
  closeDialog();
  if (!(await revealRow(execution, 'focus'))) openDialog({ type: 'evidence', execution });
}
