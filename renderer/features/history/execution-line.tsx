import { formatClock, formatMoment } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { sandboxMark, truncationMark } from '@shared/transcript/marks';
import { statusOf } from '@shared/transcript/status';
import type { ReactElement } from 'react';
import { useWithProgress } from '../../stores/progress';
import { useQuery } from '../../stores/query';
import { AgentText, CommandLine } from '../../ui/agent-text';
import { MarkBadges, StatusIcon, StatusText } from '../../ui/execution-status';
import { ExecutionDetails } from '../transcript/execution-details';
import { AuditTrail } from './audit-trail';
import styles from './history.module.css';
import { startOfDay } from './time-ranges';

const shortDay = new Intl.DateTimeFormat('en-US', {
  weekday: 'short',
  month: 'short',
  day: 'numeric',
});

interface ExecutionLineProps {
  host: string;
  execution: Execution;
  sessionName: string;
  open: boolean;
  onToggle(): void;
}

function whenOf(at: number): string {
  const isToday = startOfDay(at) === startOfDay(Date.now());
  return isToday ? formatClock(at) : `${shortDay.format(at).replace(',', '')}, ${formatClock(at)}`;
}

/** Read afresh, as a search gives only the start of a long command. */
function Evidence({
  host,
  execution: listed,
}: {
  host: string;
  execution: Execution;
}): ReactElement {
  const { execution_id, state, output_removed } = listed;
  const version = `${state} ${output_removed}`;
  const { data } = useQuery(host, 'executions.get', { execution_id }, { version });
  const execution = useWithProgress(host, data?.execution ?? listed);
  return (
    <div className={styles.evidence}>
      <AuditTrail host={host} execution={execution} decisions={data?.decisions ?? []} />
      <ExecutionDetails host={host} execution={execution} />
    </div>
  );
}

/** One execution in a list. It opens onto its audit trail and its output. */
export function ExecutionLine(props: ExecutionLineProps): ReactElement {
  const { host, execution, sessionName, open, onToggle } = props;
  const { created_at, output_removed, ending } = execution;
  const lostOutput = output_removed || ending === 'output_limit';
  const marks = [sandboxMark(execution), lostOutput ? truncationMark(execution) : undefined];
  return (
    <>
      <button
        type="button"
        className={styles.line}
        aria-expanded={open}
        data-item
        onClick={onToggle}
      >
        <StatusIcon tone={statusOf(execution).tone} />
        <span className={styles.command}>
          <CommandLine command={execution.command} />
          <MarkBadges marks={marks.filter((mark) => mark !== undefined)} />
        </span>
        <StatusText execution={execution} />
        <span className={styles.session}>
          <AgentText text={sessionName} />
        </span>
        <time className={styles.when} title={formatMoment(created_at)}>
          {whenOf(created_at)}
        </time>
      </button>
      {open && <Evidence host={host} execution={execution} />}
    </>
  );
}
