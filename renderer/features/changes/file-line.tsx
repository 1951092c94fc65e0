import type { RecordedChange } from '@shared/changes';
import { formatBytes } from '@shared/display/quantities';
import type { ReactElement } from 'react';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import type { Tone } from '../../ui/tone';
import styles from './changes.module.css';

const KINDS: Record<RecordedChange['kind'], { sign: string; tone: Tone }> = {
  deleted: { sign: '−', tone: 'danger' },
  changed: { sign: '~', tone: 'warning' },
  created: { sign: '+', tone: 'success' },
};

/** A line break in a name must not pass for another row. */
export function PathText({ path }: { path: string }): ReactElement {
  return (
    <code>
      <AgentText text={path.replaceAll('\n', '↵')} />
    </code>
  );
}

export function DoubtBadge({ doubt }: { doubt: string | undefined }): ReactElement | null {
  if (doubt === undefined) return null;
  return (
    <Badge tone="warning" title={doubt}>
      may be another's
    </Badge>
  );
}

/** The parts of one changed file's line, for an element with the class `file`. */
export function FileLine({ change }: { change: RecordedChange }): ReactElement {
  const { kind, path, note, bytes, added_lines = 0, removed_lines = 0 } = change;
  const showsLines = kind !== 'deleted' && added_lines + removed_lines > 0;
  return (
    <>
      <span className={styles.sign} data-tone={KINDS[kind].tone} role="img" aria-label={kind}>
        {KINDS[kind].sign}
      </span>
      <PathText path={path} />
      {change.not_in_git && <Badge>not in git</Badge>}
      <DoubtBadge doubt={change.doubt} />
      <span className={styles.remark}>{note && <AgentText text={note} />}</span>
      {showsLines ? (
        <>
          <span className={styles.amount} data-tone="success">
            +{added_lines}
          </span>
          <span className={styles.amount} data-tone="danger">
            −{removed_lines}
          </span>
        </>
      ) : (
        bytes !== undefined && <span className={styles.amount}>{formatBytes(bytes)}</span>
      )}
    </>
  );
}
