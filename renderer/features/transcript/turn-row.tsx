import { formatClock } from '@shared/display/quantities';
import { ROOT_OWNER } from '@shared/session';
import type { TurnRow } from '@shared/transcript/rows';
import { describeTokens, describeTurnEnding, LOOKUP_VERBS } from '@shared/transcript/turn-wording';
import type { TurnDetailOf } from '@shared/turn';
import { CircleAlert, Eye } from 'lucide-react';
import type { ReactElement } from 'react';
import { toggleSection, useIsOpen } from '../../stores/disclosure';
import { useHosts } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { UndoTurnLink } from '../changes/turn-links';
import { EditRow } from './edit-row';
import { Problem } from './problem';
import rowStyles from './row.module.css';
import styles from './turn-row.module.css';

const SHORT_LINES = 8;
const SHORT_CHARS = 800;
const NOT_KEPT = 'Its text is not kept.';

interface TurnRowProps {
  host: string;
  sessionId: string;
  row: TurnRow;
  /** Names the owner, where that is not the agent whose transcript this is. */
  suffix: string;
}

export function TurnRowView({ host, sessionId, row, suffix }: TurnRowProps): ReactElement {
  const { detail } = row;
  const place = { host, row };
  const client = useHosts(({ states }) => states.get(host)?.sessions.get(sessionId)?.client?.name);
  const agent = row.owner === ROOT_OWNER ? (client ?? 'Agent') : row.owner;
  switch (detail.kind) {
    case 'prompt':
      return (
        <div className={styles.prompt}>
          <Words {...place} speaker="You" text={detail.text} aside={formatClock(row.at)}>
            <UndoTurnLink host={host} turnId={detail.turn_id} />
          </Words>
        </div>
      );
    case 'turn_end': {
      const aside = detail.tokens ? describeTokens(detail.tokens) : formatClock(row.at);
      const text = describeTurnEnding(detail);
      return <Words {...place} speaker={agent} text={text} aside={aside} />;
    }
    case 'asked':
      return (
        <>
          <Words {...place} speaker={agent} text={detail.text} aside={detail.about} />
          {detail.answer && <Words {...place} speaker="You" text={detail.answer} aside="answer" />}
        </>
      );
    case 'undo':
      return (
        <Words
          {...place}
          speaker="You"
          text={`Undid the changes to ${detail.target}`}
          aside={`undo ${detail.undo_id}`}
        />
      );
    case 'edit':
      return <EditRow {...place} edit={detail} suffix={suffix} />;
    case 'lookup':
      return <Lookup lookup={detail} suffix={suffix} />;
  }
}

interface WordsProps extends Pick<TurnRowProps, 'host' | 'row'> {
  speaker: string;
  text: string | undefined;
  aside: string;
  children?: ReactElement;
}

function Words({ host, row, speaker, text = NOT_KEPT, aside, children }: WordsProps): ReactElement {
  const open = useIsOpen(host, row.key);
  const start = text.slice(0, SHORT_CHARS).split('\n', SHORT_LINES).join('\n');
  const isLong = start !== text;
  return (
    <div className={styles.words}>
      <strong>
        <AgentText text={speaker} />
      </strong>
      <p>
        <AgentText text={isLong && !open ? `${start}…` : text} />{' '}
        {isLong && (
          <Button variant="link" aria-expanded={open} onClick={() => toggleSection(host, row.key)}>
            {open ? 'Show less' : 'Show all'}
          </Button>
        )}
      </p>
      {children}
      <span className={rowStyles.status}>{aside}</span>
    </div>
  );
}

function Lookup({
  lookup,
  suffix,
}: {
  lookup: TurnDetailOf<'lookup'>;
  suffix: string;
}): ReactElement {
  const { action, target, error } = lookup;
  return (
    <>
      <p className={rowStyles.line} data-tone={error && 'danger'}>
        {error ? <CircleAlert aria-hidden /> : <Eye aria-hidden />}
        <span className="truncate">
          {LOOKUP_VERBS[action][error ? 'failed' : 'done']} <AgentText text={target} />
          {suffix}
        </span>
      </p>
      {error && <Problem text={error} />}
    </>
  );
}
