import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import styles from './callout.module.css';
import type { Tone } from './tone';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

/** A warning, an error or a note, set off from what surrounds it. */
export function Callout({
  tone = 'neutral',
  title,
  action,
  role,
  children,
}: CalloutProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={styles.callout} data-tone={tone} role={role}>
      <Icon aria-hidden />
      <div className={styles.text}>
        {title && <strong>{title}. </strong>}
        {children}
      </div>
      {action}
    </div>
  );
}
