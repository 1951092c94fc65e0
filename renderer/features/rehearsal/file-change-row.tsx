import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import type { FileChange } from '@shared/rehearsal';
import { type ReactElement, useState } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { Chevron } from '../../ui/disclosure';
import type { Tone } from '../../ui/tone';
import styles from './rehearsal.module.css';

const KIND_TONES: Record<FileChange['kind'], Tone> = {
  deleted: 'danger',
  changed: 'warning',
  created: 'success',
};
const LINE_TONES: Record<string, Tone> = { '+': 'success', '-': 'danger', '@': 'neutral' };
/** Neighbouring lines that start alike, so that a long diff makes few elements. */
const RUN_OF_LINES = /([^\n])[^\n]*(?:\n\1[^\n]*)*/g;

interface FileChangeRowProps {
  host: string;
  change: FileChange;
  startsOpen: boolean;
}

export function FileChangeRow({ host, change, startsOpen }: FileChangeRowProps): ReactElement {
  const { kind, path, note, diff } = change;
  const [open, setOpen] = useState(startsOpen);
  const shorten = useShortPath(host);
  // A line break in a name must not pass for another row.
  const name = shorten(path).replaceAll('\n', '↵');
  const label = (
    <>
      <span className={styles.kind} data-tone={KIND_TONES[kind]}>
        {kind}
      </span>{' '}
      <span className={styles.name}>
        <code>
          <AgentText text={name} />
        </code>
        {note && (
          <span className={styles.aside}>
            {' '}
            <AgentText text={note} />
          </span>
        )}
      </span>
    </>
  );
  if (diff === undefined) return <li className={styles.change}>{label}</li>;
  return (
    <li>
      <button
        type="button"
        className={styles.change}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {label}
        <Chevron open={open} />
      </button>
      {open && (
        <figure className={styles.diff} aria-label={`Diff of ${revealHiddenCharacters(name)}`}>
          {diff.match(RUN_OF_LINES)?.map((lines, index) => (
            <pre key={index} data-tone={LINE_TONES[lines.charAt(0)]}>
              <AgentText text={lines} />
            </pre>
          ))}
        </figure>
      )}
    </li>
  );
}
