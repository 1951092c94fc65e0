import type { InputOf } from '@shared/api/operator-api';
import { attempt, call, desktop } from './api';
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
  changes: Omit<InputOf<'sessions.update'>, 'session_id'>,
): Promise<boolean> {
  const updating = call(host, 'sessions.update', { session_id: sessionId, ...changes });
  return attempt(
    updating.then(({ older_authority: executions }) => {
      if (executions.length > 0) openDialog({ type: 'older_authority', host, executions });
    }),
  );
}

export function startDemo(): Promise<boolean> {
  return attempt(desktop('demo.start', null), 'The demo is starting');
}
