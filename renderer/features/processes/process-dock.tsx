import type { ReactElement } from 'react';
import { useAllLive } from '../../stores/across-hosts';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { type SessionRef, showScreen } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { Chevron } from '../../ui/disclosure';
import { SessionPorts } from '../network/port-lists';
import { ProcessTable } from './process-table';
import styles from './processes.module.css';

const HIDDEN_KEY = 'dock-hidden';

/**
 * The selected session's background work, under its transcript. Foreground commands are left to
 * their rows: most end in a moment, and would make the dock flicker.
 */
export function ProcessDock({ host, sessionId }: SessionRef): ReactElement {
  const live = useAllLive();
  const open = !useIsOpen(host, HIDDEN_KEY);
  const processes = live.filter(
    ({ host: from, item }) =>
      from === host &&
      item.session_id === sessionId &&
      item.state !== 'awaiting_approval' &&
      (item.yielded || item.tty),
  );
  return (
    <section className={styles.dock} aria-label="Background work" data-region tabIndex={-1}>
      <div className={styles.dockBar}>
        <button
          type="button"
          className={styles.cell}
          aria-expanded={open}
          onClick={() => toggleSection(host, HIDDEN_KEY)}
        >
          <Chevron open={open} />
          <code>/ps</code>
          <span className="muted">
            {processes.length === 0 ? 'nothing' : processes.length} in the background
          </span>
        </button>
        <Button variant="link" onClick={() => showScreen('processes')}>
          All sessions
        </Button>
      </div>
      {open && processes.length > 0 && (
        <div className={styles.dockList}>
          <ProcessTable label="Processes of this session" processes={processes} />
        </div>
      )}
      {open && <SessionPorts host={host} sessionId={sessionId} />}
    </section>
  );
}
