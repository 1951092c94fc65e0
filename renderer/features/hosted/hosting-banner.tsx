import { firstLine } from '@shared/display/first-line';
import { formatCount } from '@shared/display/quantities';
import type { Session } from '@shared/session';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { showSessionTab } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { classes } from '../../ui/classes';
import styles from './hosted.module.css';

/** Says that a hosted agent has stopped, or that replies wait for it. */
export function HostingBanner({
  host,
  session,
}: {
  host: string;
  session: Session;
}): ReactElement | null {
  const [isResuming, setResuming] = useState(false);
  const { id: session_id, hosting, closed_at } = session;
  if (hosting === undefined || closed_at !== undefined) return null;
  const { state, waiting_replies: replies = [] } = hosting;
  if (state !== 'stopped' && replies.length === 0) return null;

  function resume(): void {
    setResuming(true);
    showSessionTab('terminal');
    void attempt(call(host, 'agents.resume', { session_id })).then(() => setResuming(false));
  }

  const resumeButton = (
    <Button variant="link" disabled={isResuming} onClick={resume}>
      Resume
    </Button>
  );
  const dropButton = (
    <Button
      variant="link"
      onClick={() => void attempt(call(host, 'agents.dropReplies', { session_id }))}
    >
      Discard
    </Button>
  );
  return (
    <div className={classes('stack', styles.banner)}>
      {state === 'stopped' && (
        <Callout title="The agent has stopped" role="status" action={resumeButton} />
      )}
      {replies.length > 0 && (
        <Callout
          tone="info"
          title={
            state === 'setting_up'
              ? `${formatCount(replies.length, 'prompt waits', 'prompts wait')} for the set-up`
              : `${formatCount(replies.length, 'reply waits', 'replies wait')} for an empty prompt`
          }
          role="status"
          action={dropButton}
        >
          <AgentText text={replies.map(firstLine).join(' · ')} />
        </Callout>
      )}
    </div>
  );
}
