import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import type { FileChange } from '@shared/rehearsal';
import { type ReactElement, useState } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { Diff } from '../../ui/diff';
import { Chevron } from '../../ui/disclosure';
import type { Tone } from '../../ui/tone';
import styles from './rehearsal.module.css';

const KIND_TONES: Record<FileChange['kind'], Tone> = {
  deleted: 'danger',
  changed: 'warning',
  created: 'success',
};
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
      {open && <Diff label={`Diff of ${revealHiddenCharacters(name)}`} diff={diff} />}
    </li>
  );
}
