import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { formatCount } from '@shared/display/quantities';
import type { SessionStatus } from '@shared/display/session-status';
import type { Session } from '@shared/session';
import { titleOfSession } from '@shared/session';
import { memo, type ReactElement } from 'react';
import { useIsConnected } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { Age } from '../../ui/age';
import { AgentText, CommandLine } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { goToAgent } from '../inbox/inbox-store';
import { LastLine } from '../processes/last-line';
import {
  originOf,
  PresenceMark,
  StatusWords,
  useHasNoSandbox,
  useSessionStatus,
} from '../sessions/presence';
import { folderName, folderOf } from '../sessions/session-groups';
import { ActivityBars } from './activity-bars';
import { useLastStep } from './last-steps';
import styles from './overview.module.css';

interface AgentTileProps {
  host: string;
  session: Session;
}

export const AgentTile = memo(function AgentTile({ host, session }: AgentTileProps): ReactElement {
  const status = useSessionStatus(host, session);
  const hasNoSandbox = useHasNoSandbox(host, session);
  const connected = useIsConnected(host);
  const place = [
    originOf(session),
    folderName(folderOf(session)),
    session.branch,
    host !== LOCAL_HOST && host,
  ];
  return (
    <li>
      <button
        type="button"
        className={styles.tile}
        data-item
        data-presence={status.presence}
        onClick={() => goToAgent({ host, sessionId: session.id })}
      >
        <span className={styles.title}>
          <PresenceMark presence={status.presence} />
          <strong className="truncate">
            <AgentText text={titleOfSession(session)} />
          </strong>
          {hasNoSandbox && <Badge tone="danger">no sandbox</Badge>}
          {!connected && <Badge tone="warning">stale</Badge>}
        </span>
        <span className="muted truncate">
          <AgentText text={place.filter(Boolean).join(' · ')} />
        </span>
        <Now host={host} sessionId={session.id} status={status} />
        <span className={styles.foot}>
          <Changes changes={session.changes} />
          <ActivityBars host={host} sessionId={session.id} />
        </span>
      </button>
    </li>
  );
});

/** What the agent is doing or asking at this moment. */
function Now({ host, sessionId, status }: SessionRef & { status: SessionStatus }): ReactElement {
  const { subject, subjectIsCode, since, executionId } = status;
  if (executionId !== undefined && since !== undefined) {
    return (
      <span className={styles.now}>
        <span className={styles.command}>
          <CommandLine command={subject ?? ''} />
          <span className="muted">
            <Age since={since} />
          </span>
        </span>
        <code className={styles.lastLine}>
          <LastLine key={executionId} host={host} executionId={executionId} />
        </code>
      </span>
    );
  }
  const Subject = subjectIsCode ? 'code' : 'span';
  return (
    <span className={styles.now}>
      <span className={styles.state}>
        <StatusWords status={status} />
        {subject && ':'}
      </span>{' '}
      {subject && (
        <Subject>
          <AgentText text={subject} />
        </Subject>
      )}
      {!subject && status.presence === 'running' && <LastStep host={host} sessionId={sessionId} />}
    </span>
  );
}

function LastStep({ host, sessionId }: SessionRef): ReactElement | null {
  const step = useLastStep(host, sessionId);
  if (step === undefined) return null;
  const Text = step.isCode ? 'code' : 'span';
  return (
    <span className={styles.lastLine}>
      Last:{' '}
      <Text>
        <AgentText text={step.text} />
      </Text>
    </span>
  );
}

/** Empty while the changes are unknown, which is not the same as none. */
function Changes({ changes }: Pick<Session, 'changes'>): ReactElement {
  if (!changes?.files) return <span className="muted">{changes && 'No changes'}</span>;
  return (
    <span className={styles.changes}>
      {formatCount(changes.files, 'file')}
      <span className="toned" data-tone="success">
        +{changes.added_lines}
      </span>
      <span className="toned" data-tone="danger">
        −{changes.removed_lines}
      </span>
    </span>
  );
}
