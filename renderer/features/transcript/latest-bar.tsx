import { formatCount } from '@shared/display/quantities';
import type { Row } from '@shared/transcript/rows';
import { ArrowDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useJump } from '../../stores/reading';
import styles from './transcript.module.css';

interface LatestBarProps {
  rows: readonly Row[];
  newestEventId: number;
}

/** The way back to the end, with a count of the rows that have come since the operator left it. */
export function LatestBar({ rows, newestEventId }: LatestBarProps): ReactElement {
  const [lastSeen] = useState(newestEventId);
  const unseen = rows.length - 1 - rows.findLastIndex((row) => row.eventId <= lastSeen);
  return (
    <button
      type="button"
      className={styles.latest}
      onClick={() => useJump.setState({ jump: { to: undefined, purpose: 'return' } })}
    >
      <ArrowDown aria-hidden />
      Jump to latest{unseen > 0 && ` · ${formatCount(unseen, 'new row')}`}
    </button>
  );
}
