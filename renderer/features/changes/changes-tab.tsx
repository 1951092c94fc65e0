import { CHANGES_TOPIC } from '@shared/api/changes';
import type { ChangeReport, RecordedChange } from '@shared/changes';
import { describeRunning } from '@shared/display/changes';
import { formatClock, formatCount } from '@shared/display/quantities';
import { describeCounts } from '@shared/rehearsal';
import { FileDiff } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { openDialog } from '../../stores/dialogs';
import { reviewChanges, type SessionRef, useNavigation } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Chevron } from '../../ui/disclosure';
import { Select } from '../../ui/fields';
import { EmptyState } from '../../ui/screen';
import styles from './changes.module.css';
import { CommentableDiff } from './commentable-diff';
import { FileLine } from './file-line';

/** Files start open until their changed lines come to this many. */
const MAX_OPEN_LINES = 600;
const LIVE = { topic: CHANGES_TOPIC };

interface FileProps {
  session: SessionRef;
  /** What the change is a part of. */
  id: string;
  change: RecordedChange;
}

/** One answer has room for only so many diffs, so a later file's is fetched when it is opened. */
function FetchedDiff({ session, id, change: { path } }: FileProps): ReactElement | null {
  const { data, error } = useQuery(session.host, 'changes.get', { id, paths: [path] }, LIVE);
  const diff = data?.changes[0]?.diff;
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  return diff ? <CommentableDiff session={session} path={path} diff={diff} /> : null;
}

function FileSection({ startsOpen, ...file }: FileProps & { startsOpen: boolean }): ReactElement {
  const { session, id, change } = file;
  const { path, diff, added_lines, removed_lines } = change;
  const [open, setOpen] = useState(startsOpen);
  const hasDiff = Boolean(added_lines || removed_lines);
  return (
    <section className={styles.section} aria-label={path}>
      <div>
        {hasDiff ? (
          <button
            type="button"
            className={styles.file}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <FileLine change={change} />
            <Chevron open={open} />
          </button>
        ) : (
          <div className={styles.file}>
            <FileLine change={change} />
          </div>
        )}
        <Button
          variant="link"
          onClick={() => openDialog({ type: 'undo', host: session.host, id, paths: [path] })}
        >
          Undo…
        </Button>
      </div>
      {open && diff && <CommentableDiff session={session} path={path} diff={diff} />}
      {open && hasDiff && !diff && <FetchedDiff {...file} />}
    </section>
  );
}

function Files({
  session,
  id,
  report,
}: Omit<FileProps, 'change'> & { report: ChangeReport }): ReactElement {
  const { changes, missing, limits, left_out } = report;
  if (missing !== undefined) {
    return (
      <EmptyState icon={FileDiff} title="No checkpoint">
        What changed is unknown: {missing}.
      </EmptyState>
    );
  }
  const running = describeRunning(report.running);
  let lines = 0;
  return (
    <>
      {limits.length > 0 && (
        <Callout tone="warning" title="This may not be all">
          <AgentText text={limits.join(' ')} />
        </Callout>
      )}
      {changes.length === 0 && <EmptyState icon={FileDiff} title="No recorded changes" />}
      {changes.map((change) => {
        const isDeleted = change.kind === 'deleted';
        if (!isDeleted) lines += (change.added_lines ?? 0) + (change.removed_lines ?? 0);
        const startsOpen = !isDeleted && lines <= MAX_OPEN_LINES;
        return (
          <FileSection key={`${id} ${change.path}`} {...{ session, id, change, startsOpen }} />
        );
      })}
      {running && (
        <p className="muted">
          <AgentText text={running} />
        </p>
      )}
      {left_out.length > 0 && (
        <p className="muted">
          Not looked into: <AgentText text={left_out.join(', ')} />
        </p>
      )}
    </>
  );
}

/** The diffs of a whole session, of one of its turns, or of one action. */
export function ChangesTab({ selection }: { selection: SessionRef }): ReactElement {
  const { host, sessionId } = selection;
  const id = useNavigation(({ reviewed }) => reviewed) ?? sessionId;
  const turns = useQuery(host, 'changes.turns', { session_id: sessionId }, LIVE).data ?? [];
  const { data: report, error } = useQuery(host, 'changes.get', { id }, LIVE);
  const isOneAction = id !== sessionId && !turns.some((turn) => turn.id === id);
  const hasChanges = report !== undefined && report.changes.length > 0;
  return (
    <div className={styles.page}>
      <div className={styles.toolbar}>
        <Select
          aria-label="Changes of"
          value={id}
          onChange={(event) => reviewChanges(selection, event.target.value)}
        >
          <option value={sessionId}>The whole session</option>
          {isOneAction && <option value={id}>Only {id}</option>}
          {turns.map((turn) => (
            <option key={turn.id} value={turn.id}>
              Turn at {formatClock(turn.at)} · {formatCount(turn.files, 'file')}
            </option>
          ))}
        </Select>
        <p>{hasChanges && describeCounts(report.counts)}</p>
        {hasChanges && (
          <Button onClick={() => openDialog({ type: 'undo', host, id })}>Undo all…</Button>
        )}
      </div>
      {error && <Callout tone="danger">{error.message}</Callout>}
      {report && <Files session={selection} id={id} report={report} />}
    </div>
  );
}
