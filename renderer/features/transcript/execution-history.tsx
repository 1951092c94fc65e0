import { formatMoment } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { useQuery } from '../../stores/query';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Disclosure } from '../../ui/disclosure';
import styles from './details.module.css';

interface HistoryProps {
  host: string;
  execution: Execution;
}

/** Who decided, and each tool call as the agent made it, the polls that make no row included. */
export function ExecutionHistory({ host, execution }: HistoryProps): ReactElement {
  const key = `history:${execution.execution_id}`;
  const open = useIsOpen(host, key);
  return (
    <Disclosure label="Execution history" open={open} onToggle={() => toggleSection(host, key)}>
      <Records host={host} execution={execution} />
    </Disclosure>
  );
}

function Records({ host, execution }: HistoryProps): ReactElement {
  const { execution_id, state, yielded } = execution;
  const options = { version: `${state} ${yielded}` };
  const audit = useQuery(host, 'executions.get', { execution_id }, options);
  const records = useQuery(host, 'executions.toolRecords', { execution_id }, options);
  const error = records.error ?? audit.error;
  return (
    <>
      {error && <Callout tone="danger">{error.message}</Callout>}
      <ol className={styles.records} aria-label="Execution history">
        {audit.data?.decisions.map(({ at, verdict, by, reason, note }) => (
          <li key={`${at} ${verdict} ${by}`}>
            <p>
              <span className="muted">{formatMoment(at)}</span> {verdict}, by {by}:{' '}
              <AgentText text={note ? `${reason} (${note})` : reason} />
            </p>
          </li>
        ))}
        {records.data?.map(({ id, at, tool, input, result, is_error }) => (
          <li key={id}>
            <p>
              <span className="muted">{formatMoment(at)}</span> <AgentText text={tool} />
              {is_error && ' (error)'}
            </p>
            <CodeBlock label={`${tool} input`} text={input} />
            <CodeBlock label={`${tool} result`} text={result} />
          </li>
        ))}
      </ol>
      {records.data?.length === 0 && <p className="muted">No tool call has been answered yet.</p>}
      <div>
        <Button variant="chip" icon={RefreshCw} onClick={records.refetch}>
          Refresh
        </Button>
      </div>
    </>
  );
}
