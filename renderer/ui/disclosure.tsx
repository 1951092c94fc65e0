import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';
import styles from './disclosure.module.css';

export function Chevron({ open }: { open: boolean }): ReactElement {
  const Icon = open ? ChevronDown : ChevronRight;
  return <Icon aria-hidden className={styles.chevron} />;
}

interface DisclosureProps {
  label: ReactNode;
  open: boolean;
  onToggle(): void;
  /** Mounted only while it is open. */
  children: ReactNode;
}

export function Disclosure({ label, open, onToggle, children }: DisclosureProps): ReactElement {
  return (
    <div className={styles.disclosure}>
      <Button variant="link" aria-expanded={open} onClick={onToggle}>
        <Chevron open={open} />
        {label}
      </Button>
      {open && children}
    </div>
  );
}
