import type { HistoryFilter } from '@shared/api/history';
import { History, SearchX } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { useQuery } from '../../stores/query';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/screen';
import { ExecutionLine } from './execution-line';
import styles from './history.module.css';
import { searchOutput } from './history-view';
import { useExecutionPages } from './use-execution-pages';
import { VirtualList } from './virtual-list';

export interface ResultsProps {
  host: string;
  filter: HistoryFilter;
  nameOf(sessionId: string): string;
}

function NoExecutions({ filter }: { filter: HistoryFilter }): ReactElement {
  const { search } = filter;
  if (!Object.values(filter).some(Boolean)) {
    return (
      <EmptyState icon={History} title="Nothing has run yet">
        Every command of every session is kept here, with its output and who allowed it.
      </EmptyState>
    );
  }
  const action = search && (
    <Button onClick={() => searchOutput(search)}>Search output instead</Button>
  );
  return <EmptyState icon={SearchX} title="No execution matches" action={action} />;
}

/** Newest first. New executions come in only while that moves nothing that is being read. */
export function ExecutionList(props: ResultsProps & { version: number }): ReactElement {
  const { host, filter, nameOf, version } = props;
  const { executions, next, question, problem, loadOlder, reload } = useExecutionPages(
    host,
    filter,
  );
  const newest = useQuery(host, 'history.list', { ...filter, limit: 1 }, { version });
  const [openId, setOpenId] = useState<string>();
  const [isAtTop, setAtTop] = useState(true);
  const [reloads, setReloads] = useState(0);
  const newestId = newest.data?.executions[0]?.execution_id;
  const isBehind = executions && newestId !== undefined && newestId !== executions[0]?.execution_id;
  const isBeingRead = !isAtTop || executions?.some(({ execution_id }) => execution_id === openId);

  useEffect(() => {
    if (version > 0 && !isBeingRead) reload();
  }, [version, isBeingRead]);

  useEffect(() => setAtTop(true), [question, reloads]);

  function showNewer(): void {
    setOpenId(undefined);
    setReloads(reloads + 1);
  }

  if (problem !== undefined) {
    return (
      <div className={styles.progress}>
        <Callout
          tone="danger"
          role="alert"
          action={
            <Button variant="link" onClick={reload}>
              Try again
            </Button>
          }
        >
          <AgentText text={problem} />
        </Callout>
      </div>
    );
  }
  if (executions?.length === 0 && next === undefined) return <NoExecutions filter={filter} />;
  return (
    <div className={styles.results}>
      {isBehind && isBeingRead && (
        <Button className={styles.newer} onClick={showNewer}>
          Show newer executions
        </Button>
      )}
      <VirtualList
        key={`${question} ${reloads}`}
        label="Executions"
        items={executions ?? []}
        keyOf={(execution) => execution.execution_id}
        onNearEnd={loadOlder}
        onTopChange={setAtTop}
      >
        {(execution) => (
          <ExecutionLine
            host={host}
            execution={execution}
            sessionName={nameOf(execution.session_id)}
            open={execution.execution_id === openId}
            onToggle={() =>
              setOpenId(execution.execution_id === openId ? undefined : execution.execution_id)
            }
          />
        )}
      </VirtualList>
    </div>
  );
}
