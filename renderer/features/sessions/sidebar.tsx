import { type Host, LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { Session } from '@shared/session';
import { Plus, Server, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { openDialog } from '../../stores/dialogs';
import { hostLabel, useHosts } from '../../stores/hosts';
import { moveFocusWithArrows } from '../../ui/arrow-keys';
import { Badge } from '../../ui/badge';
import { Button, IconButton } from '../../ui/button';
import { Disclosure } from '../../ui/disclosure';
import { inSidebarOrder } from './activity';
import { SessionItem } from './session-item';
import styles from './sidebar.module.css';

/** The rest are folded away. */
const MAX_CLOSED_LISTED = 8;

export function Sidebar(): ReactElement {
  const hosts = useHosts((store) => store.hosts);
  return (
    <nav
      className={styles.sidebar}
      aria-label="Sessions"
      data-region
      tabIndex={-1}
      onKeyDown={moveFocusWithArrows}
    >
      <div className={styles.hosts}>
        {hosts.map((host) => (
          <HostSection key={host.name} host={host} />
        ))}
      </div>
      <div className={styles.footer}>
        <Button variant="quiet" icon={Plus} onClick={() => openDialog({ type: 'attach' })}>
          Attach an agent
        </Button>
        <IconButton
          icon={Server}
          label="Add a host"
          onClick={() => openDialog({ type: 'add_host' })}
        />
      </div>
    </nav>
  );
}

function HostSection({ host }: { host: Host }): ReactElement {
  const { name, state, problem } = host;
  const sessions = inSidebarOrder(
    useHosts(({ states }) => states.get(name)?.sessions)?.values() ?? [],
  );
  const current = sessions.filter((session) => !session.archived);
  const listed = current.filter((session) => session.closed_at === undefined).length;
  // The Tasks screen lists the runs of tasks, which can come every minute.
  const archived = sessions.filter((session) => session.archived && session.task === undefined);
  return (
    <section aria-label={hostLabel(name)}>
      <div className={styles.host}>
        <h2 className="eyebrow truncate">{hostLabel(name)}</h2>
        {state !== 'connected' && (
          <Badge tone={state === 'stale' ? 'warning' : 'neutral'}>{state}</Badge>
        )}
        {name !== LOCAL_HOST && (
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => openDialog({ type: 'remove_host', host: name })}
          />
        )}
      </div>
      {problem && <p className={styles.note}>{problem}</p>}
      {current.length === 0 && state === 'connected' && <p className={styles.note}>No sessions</p>}
      <SessionList host={name} sessions={current.slice(0, listed + MAX_CLOSED_LISTED)} />
      <FoldedList host={name} label="Older" sessions={current.slice(listed + MAX_CLOSED_LISTED)} />
      <FoldedList host={name} label="Archived" sessions={archived} />
    </section>
  );
}

interface ListProps {
  host: string;
  sessions: Session[];
}

function SessionList({ host, sessions }: ListProps): ReactElement {
  return (
    <ul>
      {sessions.map((session) => (
        <SessionItem key={session.id} host={host} session={session} />
      ))}
    </ul>
  );
}

function FoldedList({ label, ...list }: ListProps & { label: string }): ReactElement | null {
  const [open, setOpen] = useState(false);
  if (list.sessions.length === 0) return null;
  return (
    <div className={styles.folded}>
      <Disclosure
        label={`${label} · ${list.sessions.length}`}
        open={open}
        onToggle={() => setOpen(!open)}
      >
        <SessionList {...list} />
      </Disclosure>
    </div>
  );
}
