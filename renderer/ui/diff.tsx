import type { ReactElement } from 'react';
import { AgentText } from './agent-text';
import styles from './diff.module.css';
import type { Tone } from './tone';

export const LINE_TONES: Record<string, Tone> = { '+': 'success', '-': 'danger', '@': 'neutral' };
/** Neighbouring lines that start alike, so that a long diff makes few elements. */
const RUN_OF_LINES = /([^\n])[^\n]*(?:\n\1[^\n]*)*/g;

/** A unified diff, in colour. */
export function Diff({ label, diff }: { label: string; diff: string }): ReactElement {
  return (
    <figure className={styles.diff} aria-label={label}>
      {diff.match(RUN_OF_LINES)?.map((lines, index) => (
        <pre key={index} data-tone={LINE_TONES[lines.charAt(0)]}>
          <AgentText text={lines} />
        </pre>
      ))}
    </figure>
  );
}
