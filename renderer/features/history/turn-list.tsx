import type { TurnRecord } from '@shared/audit/turn-records';
import { turnFilterOf } from '@shared/audit/turn-trail';
import { firstLine } from '@shared/display/first-line';
import { formatMoment } from '@shared/display/quantities';
import { describeTurnEvent, textsOf } from '@shared/transcript/turn-wording';
import { SearchX } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { selectSession } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/screen';
import type { ResultsProps } from './execution-list';
import styles from './history.module.css';
import { VirtualList } from './virtual-list';

const PAGE_SIZE = 100;

interface TurnLineProps {
  host: string;
  record: TurnRecord;
  open: boolean;
  onToggle(): void;
}

function TurnLine({ host, record, open, onToggle }: TurnLineProps): ReactElement {
  const { detail, session_id, session_name, at, decisions } = record;
  const { label, text } = describeTurnEvent(detail);
  const whole = [...textsOf(detail), ...decisions.map(({ reason }) => reason)].join('\n\n');
  return (
    <>
      <button
        type="button"
        className={styles.line}
        aria-expanded={open}
        data-item
        onClick={onToggle}
      >
        <span className={styles.command}>
          <span className="muted">{label}</span>
          <span className="truncate">
            <AgentText text={firstLine(text)} />
          </span>
        </span>
        <span className={styles.session}>
          <AgentText text={session_name} />
        </span>
        <time className={styles.when}>{formatMoment(at)}</time>
      </button>
      {open && (
        <div className={styles.evidence}>
          <CodeBlock label={label} text={whole || 'Its text is not kept.'} />
          <Button variant="link" onClick={() => selectSession({ host, sessionId: session_id })}>
            Show session
          </Button>
        </div>
      )}
    </>
  );
}

/** Prompts, closing words and file tools, newest first. Give it a new key for each filter. */
export function TurnList({ host, filter }: ResultsProps): ReactElement {
  const [earlier, setEarlier] = useState<{ records: TurnRecord[]; before?: number }>({
    records: [],
  });
  const [openId, setOpenId] = useState<number>();
  const request = { ...turnFilterOf(filter), before: earlier.before, limit: PAGE_SIZE };
  const { data: page, error } = useQuery(host, 'history.turns', request);
  const records = [...earlier.records, ...(page?.records ?? [])];
  if (error) {
    return (
      <Callout tone="danger" role="alert">
        <AgentText text={error.message} />
      </Callout>
    );
  }
  if (page && records.length === 0 && page.next === undefined) {
    return <EmptyState icon={SearchX} title="No prompt, message or edit matches" />;
  }
  return (
    <div className={styles.results}>
      <VirtualList
        label="Turns"
        items={records}
        keyOf={({ id }) => String(id)}
        onNearEnd={() => page?.next !== undefined && setEarlier({ records, before: page.next })}
      >
        {(record) => (
          <TurnLine
            host={host}
            record={record}
            open={record.id === openId}
            onToggle={() => setOpenId(record.id === openId ? undefined : record.id)}
          />
        )}
      </VirtualList>
    </div>
  );
}
