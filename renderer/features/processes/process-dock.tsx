import type { ReactElement } from 'react';
import { useAllLive } from '../../stores/across-hosts';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { type SessionRef, showScreen } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { Chevron } from '../../ui/disclosure';
import { SessionPorts } from '../network/port-lists';
import { ProcessTable } from './process-table';
import styles from './processes.module.css';
import { UnseenButton } from './unseen-button';
import { useHeldProcesses } from './use-held-processes';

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
  const held = useHeldProcesses(processes);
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
        <UnseenButton {...held} />
        <Button variant="link" onClick={() => showScreen('processes')}>
          All sessions
        </Button>
      </div>
      {/* Above the rows: the dock grows upward, so a port which opens moves none of them. */}
      {open && <SessionPorts host={host} sessionId={sessionId} />}
      {open && held.slots.length > 0 && (
        <div className={styles.dockList} {...held.pointerProps}>
          <ProcessTable label="Processes of this session" processes={held.slots} />
        </div>
      )}
    </section>
  );
}
