import type { Hit, TypedPattern } from '@shared/api/output';
import { formatBytes, formatCount } from '@shared/display/quantities';
import { SearchX } from 'lucide-react';
import { Fragment, type ReactElement, useEffect, useState } from 'react';
import { openFullOutput } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/screen';
import { ExecutionLine } from './execution-line';
import type { ResultsProps } from './execution-list';
import styles from './history.module.css';
import { useHistoryView } from './history-view';
import { countLines, type OutputSearch, useOutputSearch } from './use-output-search';
import { VirtualList } from './virtual-list';

const MAX_NAMED_UNREADABLE = 5;

const LEADS: Record<OutputSearch['state'], string> = {
  searching: 'Searching…',
  waiting: 'Paused.',
  done: 'Done.',
  cancelled: 'Cancelled.',
  failed: 'Failed.',
};

/** The text that the viewer marks. */
function matchIn({ text, ranges }: Hit, { pattern, fixed }: TypedPattern): string | undefined {
  if (fixed) return pattern;
  return ranges[0] && text.slice(...ranges[0]);
}

function HitText({ hit: { text, ranges } }: { hit: Hit }): ReactElement {
  return (
    <code className="truncate">
      {ranges.map(([start, end], index) => (
        <Fragment key={start}>
          <AgentText text={text.slice(ranges[index - 1]?.[1] ?? 0, start)} />
          <mark>
            <AgentText text={text.slice(start, end)} />
          </mark>
        </Fragment>
      ))}
      <AgentText text={text.slice(ranges.at(-1)?.[1] ?? 0)} />
    </code>
  );
}

function Progress({ search }: { search: OutputSearch }): ReactElement {
  const { state, problem, findings, executions, bytes, unreadable } = search;
  const named = unreadable.slice(0, MAX_NAMED_UNREADABLE).join(', ');
  return (
    <div className={styles.progress}>
      {problem ? (
        <Callout tone="danger" role="alert">
          <AgentText text={problem} />
        </Callout>
      ) : (
        <div className="cluster">
          <output className="muted" aria-label="Search progress">
            {LEADS[state]} {formatCount(countLines(findings), 'line')} in{' '}
            {findings.length.toLocaleString('en-US')} of {formatCount(executions, 'execution')} (
            {formatBytes(bytes)} searched).
          </output>
          {state === 'searching' && (
            <Button variant="link" onClick={search.cancel}>
              Cancel
            </Button>
          )}
          {state === 'waiting' && (
            <Button variant="link" onClick={search.goOn}>
              Search older output
            </Button>
          )}
        </div>
      )}
      {unreadable.length > 0 && (
        <Callout tone="warning">
          The output of {formatCount(unreadable.length, 'execution')} is missing or damaged, and was
          not searched: <AgentText text={named} />
          {unreadable.length > MAX_NAMED_UNREADABLE && ' and others'}.
        </Callout>
      )}
    </div>
  );
}

/** The lines of retained output that match, as they are found. Each opens at its place. */
export function OutputHits(props: ResultsProps & { request: TypedPattern }): ReactElement {
  const { host, filter, nameOf, request } = props;
  const search = useOutputSearch(host, filter, request);
  const [openId, setOpenId] = useState<string>();
  useEffect(() => {
    const found = search.findings.map(({ execution }) => execution.execution_id);
    useHistoryView.setState({ found });
  }, [search.findings]);
  return (
    <div className={styles.results}>
      <Progress search={search} />
      {search.state === 'done' && search.findings.length === 0 ? (
        <EmptyState icon={SearchX} title="No output matches" />
      ) : (
        <VirtualList
          label="Matches"
          items={search.findings}
          keyOf={({ execution }) => execution.execution_id}
        >
          {({ execution, hits, more }) => {
            const { execution_id: executionId, session_id } = execution;
            return (
              <div className={styles.finding}>
                <ExecutionLine
                  host={host}
                  execution={execution}
                  sessionName={nameOf(session_id)}
                  open={executionId === openId}
                  onToggle={() => setOpenId(executionId === openId ? undefined : executionId)}
                />
                {hits.map((hit) => (
                  <button
                    key={hit.offset}
                    type="button"
                    className={styles.hit}
                    data-item
                    onClick={() =>
                      openFullOutput({
                        host,
                        executionId,
                        offset: hit.offset,
                        match: matchIn(hit, request),
                      })
                    }
                  >
                    <span className={styles.lineNumber}>{hit.line}</span> <HitText hit={hit} />
                  </button>
                ))}
                {more && <p className={styles.more}>More lines match. Open one, and use Find.</p>}
              </div>
            );
          }}
        </VirtualList>
      )}
    </div>
  );
}
