import { formatClock } from '@shared/display/quantities';
import type { TurnRow } from '@shared/transcript/rows';
import { countLines, editVerb } from '@shared/transcript/turn-wording';
import type { TurnDetailOf } from '@shared/turn';
import type { ReactElement } from 'react';
import { openDialog } from '../../stores/dialogs';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Diff } from '../../ui/diff';
import { StatusIcon } from '../../ui/execution-status';
import { Problem } from './problem';
import rowStyles from './row.module.css';
import styles from './turn-row.module.css';

/** A diff of up to this many changed lines starts open. */
const SHORT_DIFF_LINES = 12;

interface EditRowProps {
  host: string;
  row: TurnRow;
  edit: TurnDetailOf<'edit'>;
  suffix: string;
}

/** A call of the client's own tool that writes files, with what it changed. */
export function EditRow({ host, row, edit, suffix }: EditRowProps): ReactElement {
  const { changes, error, target } = edit;
  const { added, removed } = countLines(changes);
  const startsOpen = added + removed <= SHORT_DIFF_LINES;
  const open = useIsOpen(host, row.key) !== startsOpen;
  return (
    <>
      <button
        type="button"
        id={row.key}
        className={rowStyles.header}
        aria-expanded={open}
        data-item
        onClick={() => toggleSection(host, row.key)}
      >
        <StatusIcon tone={error ? 'failure' : 'success'} />
        <span className={rowStyles.title}>
          {editVerb(edit)}
          <code className="truncate">
            <AgentText text={target} />
          </code>
          {added > 0 && (
            <span className={styles.count} data-tone="success">
              +{added}
            </span>
          )}
          {removed > 0 && (
            <span className={styles.count} data-tone="danger">
              −{removed}
            </span>
          )}
          {suffix && <span className={rowStyles.owner}>{suffix}</span>}
        </span>
        <span className={rowStyles.status}>{formatClock(row.at)}</span>
      </button>
      {error && <Problem text={error} />}
      {open &&
        changes.map(({ kind, path, diff, note }) => (
          <div key={path} className={rowStyles.below}>
            {(changes.length > 1 || note) && (
              <p className={rowStyles.owner}>
                <AgentText text={path} /> · {note ?? kind}
              </p>
            )}
            {diff && <Diff label={`Changes to ${path}`} diff={diff} />}
            <Button
              variant="link"
              onClick={() => openDialog({ type: 'undo', host, id: edit.edit_id, paths: [path] })}
            >
              Undo…
            </Button>
          </div>
        ))}
    </>
  );
}
