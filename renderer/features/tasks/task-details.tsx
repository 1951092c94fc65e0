import { MAX_LISTED_RUNS, TASKS_TOPIC } from '@shared/api/tasks';
import { formatDuration, formatMoment } from '@shared/display/quantities';
import { explainRun, momentOfRun, TRIGGER_WORDS } from '@shared/display/tasks';
import { describeGrants } from '@shared/rule';
import type { Task, TaskRun } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { useSessionName, useShortPath } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { showResult } from '../../stores/show-result';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Fact, Facts } from '../../ui/facts';
import { type Column, Table } from '../../ui/table';
import { LastOutput } from './last-output';
import { RunBadge } from './run-badge';
import styles from './tasks.module.css';

const PAGE_OF_RUNS = 20;
const COLUMNS: readonly Column[] = [
  { name: 'When', width: 172 },
  { name: 'Result', width: 128 },
  { name: 'Note' },
  { name: 'Output', width: 64, unlabelled: true },
];

interface TaskProps {
  host: string;
  task: Task;
}

function RunRow({ host, run }: { host: string; run: TaskRun }): ReactElement {
  const { execution } = run;
  const when = formatMoment(momentOfRun(run));
  const notes = [
    run.status !== 'skipped' && TRIGGER_WORDS[run.trigger],
    execution?.wall_ms !== undefined && formatDuration(execution.wall_ms),
    explainRun(run),
  ];
  return (
    <tr className={styles.run}>
      <td>{when}</td>
      <td>
        <RunBadge run={run} />
      </td>
      <td data-wrap className="muted">
        <AgentText text={notes.filter(Boolean).join(' · ')} />
      </td>
      <td>
        {execution && (
          <Button
            variant="link"
            aria-label={`Open the run of ${when}`}
            onClick={() => void showResult({ host, executionId: execution.execution_id })}
          >
            Open
          </Button>
        )}
      </td>
    </tr>
  );
}

function Runs({ host, task }: TaskProps): ReactElement | undefined {
  const [limit, setLimit] = useState(PAGE_OF_RUNS);
  const input = { name: task.name, limit };
  const { data: runs } = useQuery(host, 'tasks.runs', input, { topic: TASKS_TOPIC });
  if (runs === undefined) return undefined;
  if (runs.length === 0) return <p className="muted">It has not run yet.</p>;
  return (
    <>
      <Table label={`Runs of ${task.name}`} columns={COLUMNS}>
        {runs.map((run) => (
          <RunRow key={run.id} host={host} run={run} />
        ))}
      </Table>
      {runs.length === limit && limit < MAX_LISTED_RUNS && (
        <Button variant="quiet" onClick={() => setLimit(Math.min(limit * 5, MAX_LISTED_RUNS))}>
          Show older runs
        </Button>
      )}
    </>
  );
}

function TaskFacts({ host, task }: TaskProps): ReactElement {
  const shorten = useShortPath(host);
  const recipient = useSessionName(host, task.session ?? '');
  return (
    <Facts>
      {task.session === undefined ? (
        <>
          <Fact name="Workspace">{shorten(task.workspace ?? '')}</Fact>
          <Fact name="Tier">
            {task.tier} <span className="muted">from {task.tier_source}</span>
          </Fact>
          <Fact name="Grants">
            {describeGrants({ network: task.network ?? false, paths: [] }).join(', ') || 'none'}
          </Fact>
        </>
      ) : (
        <Fact name="Sent to">{recipient}</Fact>
      )}
      {task.schedule && (
        <Fact name="Schedule">
          {task.schedule}.{' '}
          <span className="muted">
            {task.missed === 'skip'
              ? 'Missed slots are skipped.'
              : 'Missed slots get one late run.'}
          </span>
        </Fact>
      )}
      {task.timeout && <Fact name="Time limit">{task.timeout}</Fact>}
    </Facts>
  );
}

export function TaskDetails(props: TaskProps): ReactElement {
  const execution = props.task.last_run?.execution;
  return (
    <section className={styles.details} aria-label={`About ${props.task.name}`}>
      <h2>{props.task.name}</h2>
      <TaskFacts {...props} />
      {execution && <LastOutput host={props.host} execution={execution} />}
      <Runs {...props} />
    </section>
  );
}
