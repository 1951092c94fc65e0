import { formatDuration } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import type { Mark } from '@shared/transcript/marks';
import { type StatusTone, statusOf } from '@shared/transcript/status';
import {
  Ban,
  Check,
  CircleDashed,
  CircleDot,
  CircleQuestionMark,
  Contrast,
  Diamond,
  type LucideIcon,
  Minus,
  Square,
  X,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { Age } from './age';
import { Badge } from './badge';
import styles from './execution-status.module.css';
import type { Tone } from './tone';

const LOOKS: Record<StatusTone, { icon: LucideIcon; tone: Tone; name: string }> = {
  waiting: { icon: Diamond, tone: 'warning', name: 'Waiting' },
  queued: { icon: CircleDashed, tone: 'neutral', name: 'Queued' },
  running: { icon: Contrast, tone: 'info', name: 'Running' },
  watching: { icon: CircleDot, tone: 'info', name: 'Monitor' },
  success: { icon: Check, tone: 'success', name: 'Succeeded' },
  neutral: { icon: Minus, tone: 'neutral', name: 'Finished' },
  stopped: { icon: Square, tone: 'neutral', name: 'Ended' },
  failure: { icon: X, tone: 'danger', name: 'Failed' },
  denied: { icon: Ban, tone: 'danger', name: 'Refused' },
  unknown: { icon: CircleQuestionMark, tone: 'warning', name: 'Unknown' },
};

export function StatusIcon({ tone }: { tone: StatusTone }): ReactElement {
  const { icon: Icon, name, tone: colour } = LOOKS[tone];
  return (
    <Icon
      className={styles.icon}
      data-status={tone}
      data-tone={colour}
      role="img"
      aria-label={name}
    />
  );
}

/** Such as `exit 1 · 1.4 s`. Only a running command's time ticks; a monitor's never does. */
export function StatusText({ execution }: { execution: Execution }): ReactElement {
  const { label, tone } = statusOf(execution);
  const { started_at, wall_ms, state } = execution;
  const took = state === 'finished' && started_at !== undefined ? wall_ms : undefined;
  return (
    <span className="toned" data-tone={tone === 'waiting' ? 'warning' : 'neutral'}>
      {[label, took !== undefined && formatDuration(took)].filter(Boolean).join(' · ')}
      {tone === 'running' && started_at !== undefined && (
        <>
          {' · '}
          <Age since={started_at} />
        </>
      )}
    </span>
  );
}

export function MarkBadges({ marks }: { marks: readonly Mark[] }): ReactElement {
  return (
    <>
      {marks.map(({ label, tone, detail }) => (
        <Badge key={label + detail} tone={tone} title={detail}>
          {label}
        </Badge>
      ))}
    </>
  );
}
