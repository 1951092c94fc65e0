import { formatBytes, formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { runsDirect } from '@shared/session';
import { boundaryOf, sandboxMark } from '@shared/transcript/marks';
import { eventCountOf, expiryOf, statusOf } from '@shared/transcript/status';
import { Fragment, memo, type ReactElement, type ReactNode, useState } from 'react';
import { useIsConnected, useSession } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { useWithProgress } from '../../stores/progress';
import { showResult } from '../../stores/show-result';
import { Age } from '../../ui/age';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { MarkBadges, StatusIcon } from '../../ui/execution-status';
import { ExecutionTitle } from '../../ui/execution-title';
import { type Column, Table } from '../../ui/table';
import { SessionName } from '../hosts/session-name';
import { ExecutionControls } from './execution-controls';
import { LastLine } from './last-line';
import styles from './processes.module.css';
import type { ProcessSlot } from './use-held-processes';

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

interface ProcessTableProps {
  label: string;
  processes: readonly ProcessSlot[];
  /** Puts each session's rows under its name, each with its last line. */
  bySession?: boolean;
}

function sessionKeyOf({ host, item }: ProcessSlot): string {
  return `${host} ${item.session_id}`;
}

/** Keeps the order within each session, and puts the sessions in the order of their first rows. */
function groupedBySession(processes: readonly ProcessSlot[]): ProcessSlot[] {
  const sessions = [...new Set(processes.map(sessionKeyOf))];
  const rank = (slot: ProcessSlot): number => sessions.indexOf(sessionKeyOf(slot));
  return processes.toSorted((one, other) => rank(one) - rank(other));
}

export function ProcessTable({ label, processes, bySession }: ProcessTableProps): ReactElement {
  const [limit, setLimit] = useState(PAGE_ROWS);
  const unlisted = processes.length - limit;
  const listed = (bySession ? groupedBySession(processes) : processes).slice(0, limit);
  const keys = listed.map(sessionKeyOf);
  return (
    <div className={styles.table}>
      <Table label={label} columns={COLUMNS}>
        {listed.map(({ key, host, item, ended }, index) => (
          <Fragment key={key}>
            {bySession && keys[index] !== keys[index - 1] && (
              <SessionRow host={host} sessionId={item.session_id} />
            )}
            <ProcessRow host={host} execution={item} ended={ended} withLastLine={bySession} />
          </Fragment>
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

function SessionRow({ host, sessionId }: SessionRef): ReactElement {
  const session = useSession(host, sessionId);
  const connected = useIsConnected(host);
  const details = [session?.client?.name, session?.branch].filter(Boolean).join(' · ');
  return (
    <tr className={styles.session}>
      <th scope="rowgroup">
        <div className="truncate">
          <strong>
            <SessionName host={host} sessionId={sessionId} />
          </strong>{' '}
          <AgentText text={details} />
          {session && runsDirect(session) && <Badge tone="danger">no sandbox</Badge>}
          {!connected && <Badge tone="warning">stale</Badge>}
        </div>
      </th>
    </tr>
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
  ended: boolean | undefined;
  withLastLine: boolean | undefined;
}

const ProcessRow = memo(function ProcessRow(props: ProcessRowProps): ReactElement {
  const { host, ended, withLastLine } = props;
  const execution = useWithProgress(host, props.execution);
  const { execution_id, owner, kind, sandbox, started_at } = execution;
  const started = started_at !== undefined;
  const weakness = sandboxMark(execution);
  return (
    <tr className={ended ? 'muted' : undefined}>
      <td>
        <span className={styles.cell}>
          {!ended && <StatusIcon tone={statusOf(execution).tone} />}
          <code className="truncate">{execution_id}</code>
        </span>
      </td>
      <td title={owner}>{owner}</td>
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
          {kind === 'monitor' && <span className={styles.count}>{eventCountOf(execution)}</span>}
        </button>
        {withLastLine && (
          <code className={styles.lastLine}>
            <LastLine host={host} executionId={execution_id} />
          </code>
        )}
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
      <td>{ended ? 'ended' : <Time execution={execution} />}</td>
      <td>
        <span className={styles.controls}>
          {!ended && <ExecutionControls host={host} execution={execution} compact />}
        </span>
      </td>
    </tr>
  );
});
