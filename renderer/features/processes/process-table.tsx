import { formatBytes, formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { boundaryOf, sandboxMark } from '@shared/transcript/marks';
import { eventCountOf, expiryOf, statusOf } from '@shared/transcript/status';
import { memo, type ReactElement, type ReactNode, useState } from 'react';
import type { Hosted } from '../../stores/across-hosts';
import { useWithProgress } from '../../stores/progress';
import { showResult } from '../../stores/show-result';
import { Age } from '../../ui/age';
import { Button } from '../../ui/button';
import { MarkBadges, StatusIcon } from '../../ui/execution-status';
import { ExecutionTitle } from '../../ui/execution-title';
import { type Column, Table } from '../../ui/table';
import { SessionName } from '../hosts/session-name';
import { ExecutionControls } from './execution-controls';
import styles from './processes.module.css';

const PAGE_ROWS = 100;

const COLUMNS: readonly Column[] = [
  { name: 'Id', width: 88 },
  { name: 'Owner', width: 116 },
  { name: 'Command' },
  { name: 'Boundary', width: 92 },
  { name: 'Output', width: 76 },
  { name: 'Time', width: 88 },
  { name: 'Controls', width: 104, unlabelled: true },
];

/** A list of every session has a whole screen, and longer names to show. */
const ROOMY_WIDTHS: Record<string, number> = { Owner: 150, Boundary: 136 };
const ROOMY_COLUMNS = COLUMNS.map((column) => ({
  ...column,
  width: ROOMY_WIDTHS[column.name] ?? column.width,
}));

interface ProcessTableProps {
  label: string;
  processes: readonly Hosted<Execution>[];
  /** Names each row's session and host, for a list of more than one session. */
  showSession?: boolean;
}

export function ProcessTable({ label, processes, showSession }: ProcessTableProps): ReactElement {
  const [limit, setLimit] = useState(PAGE_ROWS);
  const unlisted = processes.length - limit;
  return (
    <div className={styles.table}>
      <Table label={label} columns={showSession ? ROOMY_COLUMNS : COLUMNS}>
        {processes.slice(0, limit).map(({ key, host, item }) => (
          <ProcessRow key={key} host={host} execution={item} showSession={showSession} />
        ))}
      </Table>
      {unlisted > 0 && (
        <Button variant="quiet" onClick={() => setLimit(limit + PAGE_ROWS)}>
          Show more of the {formatCount(unlisted, 'other')}
        </Button>
      )}
    </div>
  );
}

function Time({ execution }: { execution: Execution }): ReactNode {
  const { state, started_at, kind } = execution;
  if (state === 'awaiting_approval') return 'waiting';
  if (started_at === undefined) return 'queued';
  return kind === 'monitor' ? expiryOf(execution) : <Age since={started_at} />;
}

interface ProcessRowProps {
  host: string;
  execution: Execution;
  showSession: boolean | undefined;
}

const ProcessRow = memo(function ProcessRow(props: ProcessRowProps): ReactElement {
  const { host, showSession } = props;
  const execution = useWithProgress(host, props.execution);
  const { execution_id, session_id, owner, kind, sandbox, started_at } = execution;
  const started = started_at !== undefined;
  const weakness = sandboxMark(execution);
  return (
    <tr>
      <td>
        <span className={styles.cell}>
          <StatusIcon tone={statusOf(execution).tone} />
          <code className="truncate">{execution_id}</code>
        </span>
      </td>
      <td title={owner}>
        {showSession && (
          <div className="truncate">
            <SessionName host={host} sessionId={session_id} />
          </div>
        )}
        <span className={showSession ? styles.secondary : undefined}>{owner}</span>
      </td>
      <td>
        <button
          type="button"
          className={styles.open}
          title="Open its row"
          onClick={() => void showResult({ host, executionId: execution_id })}
        >
          <ExecutionTitle execution={execution} />
          {weakness && (
            <span className={styles.weakness}>
              <MarkBadges marks={[weakness]} />
            </span>
          )}
        </button>
      </td>
      <td
        className={sandbox.enforcement === 'full' ? undefined : 'toned'}
        data-tone={sandbox.enforcement === 'none' ? 'danger' : 'warning'}
        title={started ? boundaryOf(execution) : undefined}
      >
        {started && boundaryOf(execution)}
      </td>
      <td>
        {started &&
          (kind === 'monitor' ? eventCountOf(execution) : formatBytes(execution.output_bytes))}
      </td>
      <td>
        <Time execution={execution} />
      </td>
      <td>
        <span className={styles.controls}>
          <ExecutionControls host={host} execution={execution} compact />
        </span>
      </td>
    </tr>
  );
});
