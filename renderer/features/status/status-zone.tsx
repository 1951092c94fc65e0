import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { formatCount } from '@shared/display/quantities';
import { standingOf } from '@shared/display/sandbox-standing';
import type { Execution } from '@shared/execution';
import { eventCountOf, expiryOf, titleOf } from '@shared/transcript/status';
import { Diamond, ShieldCheck, ShieldOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Hosted, useAllLive, useInboxEntries } from '../../stores/across-hosts';
import { useHostStatus } from '../../stores/hosts';
import { showScreen } from '../../stores/navigation';
import { showResult } from '../../stores/show-result';
import { AgentText } from '../../ui/agent-text';
import { classes } from '../../ui/classes';
import { chooseHost } from '../hosts/host-picker';
import { goToCard } from '../inbox/inbox-store';
import { Alerts } from './alerts';
import styles from './status.module.css';

export function StatusZone(): ReactElement {
  const waiting = useInboxEntries();
  const live = useAllLive();
  const status = useHostStatus(LOCAL_HOST);
  const started = live.filter(({ item }) => item.started_at !== undefined);
  const monitors = started.filter(({ item }) => item.kind === 'monitor');
  const running = started.length - monitors.length;
  const queued = live.filter(({ item }) => item.state === 'queued').length;
  const [mostUrgent] = waiting;

  function showSandbox(): void {
    chooseHost(LOCAL_HOST);
    showScreen('sandbox');
  }

  return (
    <footer className={styles.zone}>
      {mostUrgent && (
        <button
          type="button"
          className={styles.item}
          data-tone="warning"
          onClick={() => goToCard(mostUrgent.key)}
        >
          <Diamond aria-hidden fill="currentColor" />
          {waiting.length} {waiting.length === 1 ? 'needs' : 'need'} you
        </button>
      )}
      <button type="button" className={styles.item} onClick={() => showScreen('processes')}>
        {running === 0 ? 'no commands' : running} running{queued > 0 && ` · ${queued} queued`}
      </button>
      <div className={styles.monitors}>
        <Monitors monitors={monitors} />
      </div>
      <Alerts />
      {status?.keep_awake && <span className={styles.item}>keeping awake</span>}
      {status && (
        <button
          type="button"
          className={styles.item}
          data-tone={standingOf(status.sandbox).tone}
          onClick={showSandbox}
        >
          {status.sandbox.available ? <ShieldCheck aria-hidden /> : <ShieldOff aria-hidden />}
          sandbox: {standingOf(status.sandbox).label}
        </button>
      )}
    </footer>
  );
}

/** The newest monitor, with a fixed expiry and a count. Nothing here ticks. */
function Monitors({ monitors }: { monitors: Hosted<Execution>[] }): ReactElement | null {
  const newest = monitors.at(-1);
  if (!newest) return null;
  const { host, item } = newest;
  return (
    <>
      <button
        type="button"
        className={classes(styles.item, styles.monitor)}
        onClick={() => void showResult({ host, executionId: item.execution_id })}
      >
        <span className="truncate">
          <AgentText text={titleOf(item)} />
        </span>
        {['', expiryOf(item), eventCountOf(item)].filter((part) => part !== undefined).join(' · ')}
      </button>
      {monitors.length > 1 && (
        <button type="button" className={styles.item} onClick={() => showScreen('processes')}>
          +{formatCount(monitors.length - 1, 'monitor')}
        </button>
      )}
    </>
  );
}
