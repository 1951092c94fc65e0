import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { CircleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { setPaused } from '../../stores/controls';
import { useHosts } from '../../stores/hosts';
import { useNavigation } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { oncePerPress } from '../../ui/once-per-press';
import { EmptyState } from '../../ui/screen';
import { HostingBanner } from '../hosted/hosting-banner';
import { FirstRun } from '../onboarding/first-run';
import { ProcessDock } from '../processes/process-dock';
import { SessionHeader } from './session-header';
import { SessionTabs } from './session-tabs';
import styles from './sessions.module.css';

/** Before any supervisor has answered. That takes a moment, unless this machine's cannot start. */
function NoSupervisor(): ReactElement | null {
  const problem = useHosts(({ hosts }) => hosts.find(({ name }) => name === LOCAL_HOST)?.problem);
  if (problem === undefined) return null;
  return (
    <EmptyState icon={CircleAlert} title="Watchdeck cannot run commands">
      {problem} For more, run <code>watchdeck doctor</code>.
    </EmptyState>
  );
}

export function SessionsScreen(): ReactElement | null {
  const selection = useNavigation((store) => store.selection);
  const loaded = useHosts(({ states }) => states.size > 0);
  const session = useHosts(
    ({ states }) => selection && states.get(selection.host)?.sessions.get(selection.sessionId),
  );
  if (!selection || !session) return loaded ? <FirstRun /> : <NoSupervisor />;
  const resume = (
    <Button variant="link" onClick={oncePerPress(() => void setPaused(false, selection))}>
      Resume
    </Button>
  );
  return (
    <>
      <SessionHeader selection={selection} session={session} />
      {session.paused && (
        <div className={styles.banner}>
          <Callout tone="warning" title="This session is paused" role="status" action={resume}>
            Its new commands wait in the queue.
          </Callout>
        </div>
      )}
      <HostingBanner host={selection.host} session={session} />
      <SessionTabs selection={selection} session={session} />
      <ProcessDock key={session.id} host={selection.host} sessionId={session.id} />
    </>
  );
}
