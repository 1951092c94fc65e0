import { formatBytes, formatClock, formatCount } from '@shared/display/quantities';
import { ROOT_OWNER } from '@shared/session';
import type { CallRow, ControlRow, GroupRow, NoticeRow, Row } from '@shared/transcript/rows';
import { Bell, CircleAlert, CornerDownRight, Layers, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { closeSections, openSection, toggleSection, useIsOpen } from '../../stores/disclosure';
import type { Selection } from '../../stores/navigation';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Chevron } from '../../ui/disclosure';
import { MarkBadges } from '../../ui/execution-status';
import { Breadcrumb, ShowResult } from './breadcrumb';
import { ExecutionRowView } from './execution-row';
import { Problem } from './problem';
import styles from './row.module.css';
import { TurnRowView } from './turn-row';

interface RowViewProps {
  /** Whose transcript this is. Rows of any other agent say whose they are. */
  selection: Selection;
  row: Row;
}

export function RowView({ selection, row }: RowViewProps): ReactElement {
  const { host, sessionId, owner: viewedOwner = ROOT_OWNER } = selection;
  const showOwner = row.owner !== viewedOwner;
  const byOwner = showOwner ? ` · ${row.owner}` : '';
  switch (row.kind) {
    case 'execution':
      return (
        <ExecutionRowView
          host={host}
          execution={row.execution}
          breadcrumb={row.breadcrumb}
          showOwner={showOwner}
        />
      );
    case 'breadcrumb':
      return <Breadcrumb host={host} execution={row.execution} text={row.breadcrumb} />;
    case 'group':
      return <Group host={host} row={row} />;
    case 'control':
      return <Control host={host} row={row} />;
    case 'notice':
      return <Notice host={host} row={row} />;
    case 'call':
      return <Call row={row} suffix={byOwner} />;
    case 'turn':
      return <TurnRowView host={host} sessionId={sessionId} row={row} suffix={byOwner} />;
    case 'batch':
      return (
        <p className={styles.line}>
          <Layers aria-hidden />
          ToolCall · {formatCount(row.count, 'call')}
          {byOwner}
        </p>
      );
  }
}

function Group({ host, row }: { host: string; row: GroupRow }): ReactElement {
  return (
    <button
      type="button"
      id={row.key}
      className={styles.header}
      aria-expanded={row.open}
      data-item
      onClick={() => (row.open ? closeSections(host, row.openKeys) : openSection(host, row.key))}
    >
      <Chevron open={row.open} />
      <span className={styles.title}>
        <span className="muted truncate">{row.summary}</span>
        <MarkBadges marks={row.marks} />
      </span>
      <span className={styles.status}>{formatClock(row.at)}</span>
    </button>
  );
}

function Toggle({ host, row, what }: { host: string; row: Row; what: string }): ReactElement {
  const open = useIsOpen(host, row.key);
  return (
    <Button variant="link" aria-expanded={open} onClick={() => toggleSection(host, row.key)}>
      {open ? 'Hide' : 'Show'} {what}
    </Button>
  );
}

function Control({ host, row }: { host: string; row: ControlRow }): ReactElement {
  const open = useIsOpen(host, row.key);
  return (
    <>
      <p className={styles.line} data-tone={row.error && 'danger'}>
        {row.error ? <CircleAlert aria-hidden /> : <CornerDownRight aria-hidden />}
        <span className="truncate">
          <AgentText text={row.label} />
        </span>
        {row.input !== undefined && <Toggle host={host} row={row} what="input" />}
        <ShowResult host={host} executionId={row.executionId} />
      </p>
      {row.error && <Problem text={row.error.message} />}
      {open && row.input !== undefined && (
        <div className={styles.below}>
          <CodeBlock label="Submitted input" text={row.input} />
        </div>
      )}
    </>
  );
}

function Notice({ host, row }: { host: string; row: NoticeRow }): ReactElement {
  const { kind, text, execution_id, omitted_bytes } = row.notice;
  // Mail about an execution quotes its output, which starts collapsed here as everywhere.
  const quotesOutput = kind !== 'message' && kind !== 'reminder';
  const open = useIsOpen(host, row.key);
  return (
    <>
      <p className={styles.line} data-tone={kind === 'flood' ? 'warning' : undefined}>
        <Bell aria-hidden />
        <span className={styles.wrapping}>
          <AgentText text={row.label} /> · {formatClock(row.at)}
          {omitted_bytes ? ` · ${formatBytes(omitted_bytes)} of output omitted` : ''}
        </span>
        {quotesOutput && <Toggle host={host} row={row} what="notice" />}
        {execution_id && <ShowResult host={host} executionId={execution_id} />}
      </p>
      {(open || !quotesOutput) && (
        <div className={styles.below}>
          <CodeBlock label="Notice" text={text} className={styles.notice} />
        </div>
      )}
    </>
  );
}

function Call({ row, suffix }: { row: CallRow; suffix: string }): ReactElement {
  return (
    <>
      <p className={styles.line} data-tone={row.error && 'danger'}>
        {row.error ? <CircleAlert aria-hidden /> : <Wrench aria-hidden />}
        <span className="truncate">
          <AgentText text={row.tool} />
          {row.error && ' was refused'}
          {suffix}
        </span>
      </p>
      {row.error && <Problem text={row.error.message} />}
    </>
  );
}
