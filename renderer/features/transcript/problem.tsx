import type { ReactElement } from 'react';
import { AgentText } from '../../ui/agent-text';
import styles from './row.module.css';

/** Why the row above it failed. */
export function Problem({ text }: { text: string }): ReactElement {
  return (
    <p className={styles.problem}>
      <AgentText text={text} />
    </p>
  );
}
