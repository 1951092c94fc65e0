import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import { ROOT_OWNER, type Session, titleOfSession } from '@shared/session';
import { CornerDownRight, ShieldOff } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { selectSession, useNavigation } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { goToAgent } from '../inbox/inbox-store';
import { originOf, PresenceMark, StatusWords, useHasNoSandbox, useSessionStatus } from './presence';
import styles from './sidebar.module.css';
import { useHasNews } from './unread';

/** A session that is selected by a key, the palette or a link may be far down the list. */
function keepInSight(item: HTMLElement | null): void {
  item?.scrollIntoView({ block: 'nearest' });
}

interface SessionItemProps {
  host: string;
  session: Session;
}

export const SessionItem = memo(function SessionItem({
  host,
  session,
}: SessionItemProps): ReactElement {
  const { id: sessionId, branch } = session;
  const title = titleOfSession(session);
  const status = useSessionStatus(host, session);
  const hasNoSandbox = useHasNoSandbox(host, session);
  // An agent at work always has news, so it counts only once the agent has stopped.
  const isUnread = useHasNews(host, session) && status.presence !== 'running';
  const selection = useNavigation(({ screen, selection }) =>
    screen === 'sessions' && selection?.host === host && selection.sessionId === sessionId
      ? selection
      : undefined,
  );
  const origin = originOf(session);
  const subAgents = selection ? session.owners.filter((owner) => owner !== ROOT_OWNER) : [];

  return (
    <li ref={selection && keepInSight}>
      <button
        type="button"
        className={styles.session}
        aria-current={selection && selection.owner === undefined ? 'true' : undefined}
        data-item
        data-unread={isUnread}
        onClick={() => goToAgent({ host, sessionId })}
      >
        <PresenceMark presence={status.presence} />
        <span className={styles.name} title={revealHiddenCharacters(`${title} ${branch ?? ''}`)}>
          <span className="truncate">
            <AgentText text={title} />
          </span>
          {branch && (
            <span className={styles.branch}>
              {' '}
              <AgentText text={branch} />
            </span>
          )}
        </span>
        <span className={styles.marks}>
          {hasNoSandbox && <ShieldOff role="img" aria-label="No sandbox" />}
          {status.waiting > 0 ? (
            <span className={styles.cards} title={`${status.waiting} waiting for you`}>
              {status.waiting}
            </span>
          ) : (
            isUnread && <span className={styles.unread} role="img" aria-label="Unread" />
          )}
        </span>
        <span className={styles.detail}>
          <span>
            <StatusWords status={status} />
          </span>
          {origin && (
            <span>
              <AgentText text={origin} />
              {'\u00a0·\u00a0'}
            </span>
          )}
        </span>
      </button>
      {subAgents.map((owner) => (
        <button
          key={owner}
          type="button"
          className={styles.owner}
          aria-current={selection?.owner === owner ? 'true' : undefined}
          data-item
          onClick={() => selectSession({ host, sessionId, owner })}
        >
          <CornerDownRight aria-hidden />
          <span className="truncate">{owner}</span>
        </button>
      ))}
    </li>
  );
});
