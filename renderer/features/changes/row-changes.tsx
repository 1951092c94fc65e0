import { CHANGES_TOPIC } from '@shared/api/changes';
import { countFiles } from '@shared/display/changes';
import { formatClock, formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import type { ReactElement } from 'react';
import { openDialog } from '../../stores/dialogs';
import { reviewChanges } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import styles from './changes.module.css';
import { FileLine } from './file-line';
import { rowLines } from './row-lines';

const MAX_ROW_FILES = 6;

/** What a command's row says of its changes while it is closed. */
export function ChangesBadge({ execution }: { execution: Execution }): ReactElement | null {
  const { changes, checkpoint, undos } = execution;
  if (checkpoint?.missing) return <Badge title={checkpoint.missing}>no checkpoint</Badge>;
  if (changes === undefined || countFiles(changes) === 0) return null;
  const files = countFiles(changes);
  const verb = (['deleted', 'created'] as const).find((kind) => changes[kind] === files);
  return (
    <>
      <Badge tone={checkpoint?.not_in_git ? 'warning' : 'neutral'}>
        {verb ?? 'changed'} {formatCount(files, 'file')}
      </Badge>
      {undos && <Badge tone="info">undo used</Badge>}
    </>
  );
}

/** A row that deleted what git cannot bring back shows its files without being opened. */
export function showsChanges({ changes, checkpoint }: Execution, isOpen: boolean): boolean {
  return Boolean(changes && countFiles(changes) > 0 && (isOpen || checkpoint?.not_in_git));
}

export function RowChanges({
  host,
  execution,
}: {
  host: string;
  execution: Execution;
}): ReactElement {
  const { execution_id: id, session_id: sessionId, undos } = execution;
  const { data, error } = useQuery(
    host,
    'changes.get',
    { id, diffs: false, compare: true },
    { topic: CHANGES_TOPIC },
  );
  const shown = data ? rowLines(data).slice(0, MAX_ROW_FILES) : [];
  const shownFiles = shown.reduce((sum, { files }) => sum + files, 0);
  const more = data ? countFiles(data.counts) - shownFiles : 0;
  const undo = undos?.at(-1);
  const remarks = [
    error?.message,
    data?.missing && `No checkpoint: ${data.missing}.`,
    more > 0 && `And ${formatCount(more, 'more file')}.`,
    shown.length > 0 && data?.is_untouched && 'Nothing has touched these since.',
    undo && `An undo ran at ${formatClock(undo.at)}.`,
  ];
  return (
    <div className={styles.box}>
      <ul className={styles.list} aria-label="Changed files">
        {shown.map(({ change, files }) => (
          <li key={change.path} className={styles.file}>
            <FileLine change={change} />
            {files > 1 && <span className={styles.amount}>{formatCount(files, 'file')}</span>}
          </li>
        ))}
      </ul>
      <div className={styles.footer}>
        <p>{remarks.filter(Boolean).join(' ')}</p>
        {shown.length > 0 && (
          <>
            {undo && (
              <Button
                variant="link"
                onClick={() => openDialog({ type: 'undo', host, id: undo.undo_id })}
              >
                Take the undo back…
              </Button>
            )}
            <Button variant="link" onClick={() => reviewChanges({ host, sessionId }, id)}>
              Show the diff
            </Button>
            <Button onClick={() => openDialog({ type: 'undo', host, id })}>Undo…</Button>
          </>
        )}
      </div>
    </div>
  );
}
