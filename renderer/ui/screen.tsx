import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import styles from './screen.module.css';

interface ScreenProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** Leaves padding and scrolling to the content, as a virtual list needs. */
  bare?: boolean;
  children: ReactNode;
}

export function Screen({ title, subtitle, actions, bare, children }: ScreenProps): ReactElement {
  return (
    <div className={styles.screen}>
      <div className={styles.header}>
        <h1>{title}</h1>
        <div className={styles.subtitle}>{subtitle}</div>
        <div className="cluster">{actions}</div>
      </div>
      {bare ? (
        <div className={styles.bare}>{children}</div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <section className={styles.body} aria-label={`${title} screen`} tabIndex={0}>
          {children}
        </section>
      )}
    </div>
  );
}

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactElement {
  return (
    <div className={styles.empty}>
      <span className={styles.emblem}>
        <Icon aria-hidden />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
