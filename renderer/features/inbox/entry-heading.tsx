import type { Card } from '@shared/approval';
import { dangerOf } from '@shared/display/card-kinds';
import { summarizeEntry } from '@shared/display/inbox-entries';
import type { InboxItem } from '@shared/inbox';
import { isCard } from '@shared/inbox';
import { ROOT_OWNER } from '@shared/session';
import { ShieldOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { hostLabel, useIsConnected, useSession } from '../../stores/hosts';
import { selectSession } from '../../stores/navigation';
import { showResult } from '../../stores/show-result';
import { Age } from '../../ui/age';
import { AgentText } from '../../ui/agent-text';
import { SessionName } from '../hosts/session-name';
import styles from './inbox.module.css';

interface EntryHeadingProps {
  host: string;
  entry: Card | InboxItem;
  /** The session's name leads to its transcript, and so to what the agent did before. */
  linked?: boolean;
}

/** What a card or an item asks, and which agent asks it. */
export function EntryHeading({ host, entry, linked }: EntryHeadingProps): ReactElement {
  const connected = useIsConnected(host);
  const danger = isCard(entry) && dangerOf(entry);
  return (
    <span className={styles.heading}>
      <span className={styles.headline}>
        <strong className={styles.question}>
          {isCard(entry) && !entry.confined && <ShieldOff aria-hidden />}
          <AgentText text={summarizeEntry(entry).heading} />
        </strong>
        <span className={styles.age}>
          <Age since={entry.created_at} />
        </span>
      </span>
      {danger && <strong className="toned">{danger}</strong>}
      <span className="muted">
        <Asker host={host} entry={entry} linked={linked} />
        {!connected && ' · out of reach'}
      </span>
    </span>
  );
}

function Asker({ host, entry, linked }: EntryHeadingProps): ReactElement {
  const { session_id: sessionId } = entry;
  const session = useSession(host, sessionId ?? '');
  if (sessionId === undefined) return <>{hostLabel(host)}</>;
  const name = <SessionName host={host} sessionId={sessionId} />;
  const subAgent = isCard(entry) && entry.owner !== ROOT_OWNER && entry.owner;
  const details = [session?.client?.name, session?.branch, subAgent].filter(Boolean);

  function showOrigin(): void {
    if ('execution_id' in entry) void showResult({ host, executionId: entry.execution_id });
    else if (sessionId !== undefined) selectSession({ host, sessionId });
  }

  return (
    <>
      {linked ? (
        <button
          type="button"
          className={styles.asker}
          title="Show it in the transcript"
          onClick={showOrigin}
        >
          {name}
        </button>
      ) : (
        name
      )}
      <AgentText text={details.map((detail) => ` · ${detail}`).join('')} />
    </>
  );
}
