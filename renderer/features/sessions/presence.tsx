import { formatAge, MINUTE_MS } from '@shared/display/quantities';
import type { Presence, SessionStatus } from '@shared/display/session-status';
import { statusOfSession } from '@shared/display/session-status';
import type { Session } from '@shared/session';
import { runsDirect } from '@shared/session';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useHosts } from '../../stores/hosts';
import { useAge } from '../../ui/age';
import styles from './presence.module.css';

const UNKNOWN: SessionStatus = { presence: 'away', words: 'not attached', waiting: 0 };

export function useSessionStatus(host: string, session: Session): SessionStatus {
  return useHosts(
    useShallow(({ states }) => {
      const replica = states.get(host);
      return replica ? statusOfSession(session, replica) : UNKNOWN;
    }),
  );
}

/** Whether its commands run with no sandbox, by its settings or for want of one on its host. */
export function useHasNoSandbox(host: string, session: Session): boolean {
  const isUnavailable = useHosts(
    ({ states }) => states.get(host)?.status.sandbox.available === false,
  );
  return isUnavailable || runsDirect(session);
}

/** The client, or what stands in for one. */
export function originOf({ client, demo, task }: Session): string | undefined {
  if (demo) return 'demo';
  return task ? 'task' : client?.name;
}

export function PresenceMark({ presence }: { presence: Presence }): ReactElement {
  return <span aria-hidden className={styles.dot} data-presence={presence} />;
}

function WithAge({ words, since, presence }: SessionStatus & { since: number }): ReactElement {
  const age = useAge(since, MINUTE_MS);
  if (age < MINUTE_MS) return <>{words}</>;
  return (
    <>{presence === 'finished' ? `${words} ${formatAge(age)} ago` : `${words} ${formatAge(age)}`}</>
  );
}

/** The state in words, with its age once that is a minute or more. */
export function StatusWords({ status }: { status: SessionStatus }): ReactElement | string {
  const { since, words } = status;
  return since === undefined ? words : <WithAge {...status} since={since} />;
}
