import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import { formatAge, formatCount, MINUTE_MS } from '@shared/display/quantities';
import { ROOT_OWNER, type Session } from '@shared/session';
import { CornerDownRight } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import { useHosts } from '../../stores/hosts';
import { selectSession, useNavigation } from '../../stores/navigation';
import { useAge } from '../../ui/age';
import { AgentText } from '../../ui/agent-text';
import { activityOf, type Presence } from './activity';
import styles from './sidebar.module.css';

const PRESENCE_WORDS: Record<Exclude<Presence, 'idle'>, string> = {
  waiting: 'waiting for you',
  paused: 'paused',
  running: 'running',
  watching: 'watching',
  away: 'not attached',
  closed: 'closed',
};

function Idle({ since }: { since: number }): ReactElement {
  const age = useAge(since, MINUTE_MS);
  return <>{age < MINUTE_MS ? 'idle' : `idle ${formatAge(age)}`}</>;
}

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
  const { id: sessionId, name, branch, client, task, demo } = session;
  const { presence, cards, running } = useHosts(
    useShallow(({ states }) => {
      const state = states.get(host);
      return activityOf(session, state?.cards.values() ?? [], state?.live.values() ?? []);
    }),
  );
  const selection = useNavigation(({ selection }) =>
    selection?.host === host && selection.sessionId === sessionId ? selection : undefined,
  );
  const origin = demo ? 'demo' : task ? 'task' : client?.name;
  const subAgents = selection ? session.owners.filter((owner) => owner !== ROOT_OWNER) : [];

  return (
    <li ref={selection && keepInSight}>
      <button
        type="button"
        className={styles.session}
        aria-current={selection && selection.owner === undefined ? 'true' : undefined}
        data-item
        onClick={() => selectSession({ host, sessionId })}
      >
        <span aria-hidden className={styles.dot} data-presence={presence} />
        <span className={styles.name} title={revealHiddenCharacters(`${name} ${branch ?? ''}`)}>
          <AgentText text={name} />
          {branch && (
            <span className={styles.branch}>
              {' '}
              <AgentText text={branch} />
            </span>
          )}
        </span>
        {cards > 0 ? (
          <span className={styles.cards} title={formatCount(cards, 'card')}>
            {cards}
          </span>
        ) : (
          <span className={styles.running} title={`${running} running`}>
            {running > 0 && running}
          </span>
        )}
        <span className={styles.detail}>
          <span>
            {presence === 'idle' ? (
              <Idle since={session.last_active_at} />
            ) : (
              PRESENCE_WORDS[presence]
            )}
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
