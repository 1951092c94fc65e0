import type { Execution } from '@shared/execution';
import { marksOf } from '@shared/transcript/marks';
import { executionRowKey } from '@shared/transcript/rows';
import { statusOf } from '@shared/transcript/status';
import { memo, type ReactElement } from 'react';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { useWithProgress } from '../../stores/progress';
import { MarkBadges, StatusIcon, StatusText } from '../../ui/execution-status';
import { ExecutionTitle } from '../../ui/execution-title';
import { ChangesBadge, RowChanges, showsChanges } from '../changes/row-changes';
import { Breadcrumb } from './breadcrumb';
import { ExecutionDetails } from './execution-details';
import styles from './row.module.css';

interface ExecutionRowProps {
  host: string;
  execution: Execution;
  breadcrumb: string | undefined;
  showOwner: boolean;
}

export const ExecutionRowView = memo(function ExecutionRowView(
  props: ExecutionRowProps,
): ReactElement {
  const { host, breadcrumb, showOwner } = props;
  const execution = useWithProgress(host, props.execution);
  const key = executionRowKey(execution.execution_id);
  const open = useIsOpen(host, key);
  return (
    <>
      <button
        type="button"
        id={key}
        className={styles.header}
        aria-expanded={open}
        data-item
        onClick={() => toggleSection(host, key)}
      >
        <StatusIcon tone={statusOf(execution).tone} />
        <span className={styles.title}>
          <span className={styles.name}>
            <ExecutionTitle execution={execution} />
          </span>
          <MarkBadges marks={marksOf(execution)} />
          <ChangesBadge execution={execution} />
          {showOwner && <span className={styles.owner}>{execution.owner}</span>}
        </span>
        <span className={styles.status}>
          <StatusText execution={execution} />
        </span>
      </button>
      {showsChanges(execution, open) && (
        <div className={styles.below}>
          <RowChanges host={host} execution={execution} />
        </div>
      )}
      {open && (
        <div className={styles.below}>
          <ExecutionDetails host={host} execution={execution} />
        </div>
      )}
      {breadcrumb && (
        <div className={styles.attached}>
          <Breadcrumb host={host} execution={execution} text={breadcrumb} />
        </div>
      )}
    </>
  );
});
