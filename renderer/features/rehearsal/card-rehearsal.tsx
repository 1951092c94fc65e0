import type { RehearsalState } from '@shared/api/rehearsals';
import { formatDuration } from '@shared/display/quantities';
import { describeChangeCounts, describeRehearsalEnding, type Rehearsal } from '@shared/rehearsal';
import { Maximize2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { AgentText } from '../../ui/agent-text';
import { IconButton } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import styles from './rehearsal.module.css';
import { RehearsalCaveat, RehearsalReport } from './rehearsal-report';

interface CardRehearsalProps {
  host: string;
  state: RehearsalState | undefined;
}

/** It sits under the card's buttons, so that its arrival never moves Allow under the pointer. */
export function CardRehearsal({ host, state }: CardRehearsalProps): ReactElement | null {
  switch (state?.state) {
    case 'running':
      return (
        <Callout tone="info" role="status">
          Rehearsing. Nothing real changes.
        </Callout>
      );
    case 'failed':
      return (
        <Callout tone="danger" role="alert">
          <AgentText text={state.reason} />
        </Callout>
      );
    case 'done':
      return <Evidence host={host} rehearsal={state.rehearsal} />;
    default:
      return null;
  }
}

function Evidence({ host, rehearsal }: { host: string; rehearsal: Rehearsal }): ReactElement {
  const [enlarged, setEnlarged] = useState(false);
  const ending = `${describeRehearsalEnding(rehearsal)} · ${formatDuration(rehearsal.wall_ms)}`;
  const title = `Rehearsal: ${describeChangeCounts(rehearsal)}`;
  return (
    <section className={styles.evidence} aria-label="Rehearsal">
      <div className={styles.heading}>
        <p role="status">
          <strong>{title}</strong>{' '}
          <span className={rehearsal.exit_code === 0 ? 'muted' : styles.failure}>{ending}</span>
        </p>
        <IconButton icon={Maximize2} label="Enlarge" onClick={() => setEnlarged(true)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className={styles.scroller} tabIndex={0}>
        <RehearsalReport host={host} rehearsal={rehearsal} openDiffs={0} />
      </div>
      <RehearsalCaveat />
      {enlarged && (
        <Dialog size="large" title={`${title} · ${ending}`} onClose={() => setEnlarged(false)}>
          <div className="stack">
            <RehearsalCaveat />
            <RehearsalReport host={host} rehearsal={rehearsal} openDiffs={20} />
          </div>
        </Dialog>
      )}
    </section>
  );
}
