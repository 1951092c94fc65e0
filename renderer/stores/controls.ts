import { modeSchema, tierSchema } from '@shared/boundary';
import type { Session } from '@shared/session';
import { runsDirect } from '@shared/session';
import { attempt, call, desktop } from './api';
import type { SessionChanges } from './dialogs';
import { openDialog } from './dialogs';
import { useHosts } from './hosts';
import type { ExecutionRef, SessionRef } from './navigation';

export function interruptExecution({ host, executionId }: ExecutionRef): void {
  void attempt(call(host, 'executions.interrupt', { execution_id: executionId }));
}

export function stopExecution({ host, executionId }: ExecutionRef): void {
  void attempt(call(host, 'executions.stop', { execution_id: executionId }));
}

/** A host that cannot be reached is reported, and does not keep the others from obeying. */
async function onEveryHost(act: (host: string) => Promise<unknown>): Promise<void> {
  await Promise.all(useHosts.getState().hosts.map(({ name }) => attempt(act(name))));
}

/** Of one session, or of every session on every host. */
export async function setPaused(paused: boolean, session?: SessionRef): Promise<void> {
  if (!session) await onEveryHost((host) => call(host, 'system.pause', { paused }));
  else await attempt(call(session.host, 'system.pause', { paused, session_id: session.sessionId }));
}

/** Of one session, or of every session on every host. */
export async function stopAll(session?: SessionRef): Promise<void> {
  if (!session) await onEveryHost((host) => call(host, 'executions.stopAll', {}));
  else await attempt(call(session.host, 'executions.stopAll', { session_id: session.sessionId }));
}

/** Lists the running commands that the new settings would not have allowed, if there are any. */
export function updateSession(
  { host, sessionId }: SessionRef,
  changes: SessionChanges,
): Promise<boolean> {
  const updating = call(host, 'sessions.update', { session_id: sessionId, ...changes });
  return attempt(
    updating.then(({ older_authority: executions }) => {
      if (executions.length > 0) openDialog({ type: 'older_authority', host, executions });
    }),
  );
}

function widens(
  session: Session,
  { mode = session.mode, tier = session.tier, unpin_tier }: SessionChanges,
): boolean {
  const { options: modes } = modeSchema;
  const { options: tiers } = tierSchema;
  // The default tier is the supervisor's to know, so unpinning counts as widening unless nothing is wider.
  if (unpin_tier) return !runsDirect(session);
  return (
    modes.indexOf(mode) > modes.indexOf(session.mode) ||
    tiers.indexOf(tier) > tiers.indexOf(session.tier)
  );
}

/** Changes a session's mode or tier. What gives it more reach is confirmed first, by its name. */
export function changePolicy(ref: SessionRef, changes: SessionChanges): void {
  const session = useHosts.getState().states.get(ref.host)?.sessions.get(ref.sessionId);
  if (session && widens(session, changes)) openDialog({ type: 'widen', session: ref, changes });
  else void updateSession(ref, changes);
}

export function startDemo(): Promise<boolean> {
  return attempt(desktop('demo.start', null), 'The demo is starting');
}
