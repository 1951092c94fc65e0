import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from './button';
import styles from './copy-block.module.css';

interface CopyBlockProps {
  text: string;
  /** The name of its button. */
  label: string;
  onCopy(text: string): void;
}

/** Text of Watchdeck's own that is meant to be pasted into a terminal. */
export function CopyBlock({ text, label, onCopy }: CopyBlockProps): ReactElement {
  return (
    <div className={styles.block}>
      <pre>{text}</pre>
      <IconButton icon={Copy} label={label} onClick={() => onCopy(text)} />
    </div>
  );
}
