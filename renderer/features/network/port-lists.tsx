import type { SessionPort } from '@shared/api/network';
import type { ReactElement } from 'react';
import { useHosts } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { SessionName } from '../hosts/session-name';
import { PortChip } from './port-chip';
import styles from './ports.module.css';
import { usePorts } from './use-ports';

function PortChips({ host, ports }: { host: string; ports: SessionPort[] }): ReactElement {
  return (
    <ul className={styles.chips} aria-label="Ports">
      {ports.map((port) => (
        <PortChip key={port.port} host={host} port={port} />
      ))}
    </ul>
  );
}

/** The ports of one session, for its dock. */
export function SessionPorts({ host, sessionId }: SessionRef): ReactElement | null {
  const ports = usePorts(host, sessionId);
  if (ports.length === 0) return null;
  return (
    <div className={styles.docked}>
      <span className="muted">Ports</span>
      <PortChips host={host} ports={ports} />
    </div>
  );
}

function HostPorts({ host }: { host: string }): ReactElement[] {
  const ports = usePorts(host);
  const sessionIds = [...new Set(ports.map((port) => port.session_id))];
  return sessionIds.map((sessionId) => (
    <div key={sessionId} className={styles.session}>
      <span className="truncate">
        <SessionName host={host} sessionId={sessionId} />
      </span>
      <PortChips host={host} ports={ports.filter((port) => port.session_id === sessionId)} />
    </div>
  ));
}

/** The ports of every session. It shows only while there are some. */
export function AllPorts(): ReactElement {
  const hosts = useHosts((store) => store.hosts);
  return (
    <section className={styles.all}>
      <h2 className="eyebrow">Ports</h2>
      {hosts.map(({ name }) => (
        <HostPorts key={name} host={name} />
      ))}
    </section>
  );
}
