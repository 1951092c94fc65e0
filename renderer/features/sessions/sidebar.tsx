import { type Host, LOCAL_HOST } from '@shared/api/desktop-bridge';
import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import type { Session } from '@shared/session';
import { Plus, Server, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { openDialog } from '../../stores/dialogs';
import { hostLabel, useHosts } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { moveFocusWithArrows } from '../../ui/arrow-keys';
import { Badge } from '../../ui/badge';
import { Button, IconButton } from '../../ui/button';
import { classes } from '../../ui/classes';
import { Disclosure } from '../../ui/disclosure';
import { groupByRepository, isCurrent } from './session-groups';
import { SessionItem } from './session-item';
import styles from './sidebar.module.css';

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
  const sessions = [...(useHosts(({ states }) => states.get(name)?.sessions)?.values() ?? [])];
  const isOnlyHost = useHosts(({ hosts }) => hosts.length === 1);
  const groups = groupByRepository(sessions);
  const newestFirst = sessions.toSorted((a, b) => b.created_at - a.created_at);
  // The Tasks screen lists the runs that have ended, which can come every minute.
  const runs = newestFirst.filter(
    ({ task, closed_at }) => task !== undefined && closed_at === undefined,
  );
  const putAway = newestFirst.filter(
    (session) => !isCurrent(session) && session.task === undefined,
  );
  return (
    <section aria-label={hostLabel(name)}>
      <div className={isOnlyHost && state === 'connected' ? 'visually-hidden' : styles.host}>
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
      {groups.length === 0 && state === 'connected' && <p className={styles.note}>No sessions</p>}
      {groups.map((group) => (
        <div key={group.folder}>
          <h3
            className={classes('eyebrow truncate', styles.repository)}
            title={revealHiddenCharacters(group.folder)}
          >
            <AgentText text={group.name} />
          </h3>
          <SessionList host={name} sessions={group.sessions} />
        </div>
      ))}
      <FoldedList host={name} label="Task runs" sessions={runs} />
      <FoldedList
        host={name}
        label="Closed"
        sessions={putAway.filter(({ archived }) => !archived)}
      />
      <FoldedList
        host={name}
        label="Archived"
        sessions={putAway.filter(({ archived }) => archived)}
      />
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
