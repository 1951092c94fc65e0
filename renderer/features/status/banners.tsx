import type { Host } from '@shared/api/desktop-bridge';
import type { ReactElement } from 'react';
import { attempt, call, desktop } from '../../stores/api';
import { hostLabel, useHostStatus, useHosts } from '../../stores/hosts';
import type { ScreenId } from '../../stores/navigation';
import { showScreen, useNavigation } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { oncePerPress } from '../../ui/once-per-press';
import { chooseHost, useChosenHost } from '../hosts/host-picker';
import styles from './status.module.css';

const SCREENS_OF_ALL_HOSTS: readonly ScreenId[] = ['overview', 'sessions', 'processes'];

/** What keeps a whole host from working, above whichever screen is showing. */
export function Banners(): ReactElement {
  const hosts = useHosts((store) => store.hosts);
  return (
    <div className={styles.banners}>
      {hosts.map((host) => (
        <HostBanners key={host.name} host={host} />
      ))}
    </div>
  );
}

function HostBanners({ host }: { host: Host }): ReactElement | null {
  const { name, state } = host;
  const status = useHostStatus(name);
  const viewing = useNavigation(
    ({ screen, selection }) => screen === 'sessions' && selection?.host === name,
  );
  const isChosen = useChosenHost() === name;
  const showsChosenHost = useNavigation(({ screen }) => !SCREENS_OF_ALL_HOSTS.includes(screen));
  const label = hostLabel(name);

  function showSetUp(): void {
    chooseHost(name);
    showScreen('sandbox');
  }

  if (state !== 'connected') {
    const reconnect = (
      <Button variant="link" onClick={() => void attempt(desktop('hosts.reconnect', { name }))}>
        Reconnect
      </Button>
    );
    const isInSight = viewing || (isChosen && showsChosenHost);
    return isInSight && state === 'stale' ? (
      <Callout tone="warning" title={`${label} is out of reach`} role="status" action={reconnect}>
        What you see of it is stale. Watchdeck is reconnecting, and will catch up.
      </Callout>
    ) : null;
  }
  return (
    <>
      {status?.paused && (
        <Callout
          tone="warning"
          title={`${label} is paused`}
          role="status"
          action={
            <Button
              variant="link"
              onClick={oncePerPress(
                () => void attempt(call(name, 'system.pause', { paused: false })),
              )}
            >
              Resume
            </Button>
          }
        >
          New commands of every session wait in the queue.
        </Callout>
      )}
      {viewing && status?.sandbox.available === false && (
        <Callout
          tone="danger"
          title={`${label} cannot confine commands`}
          role="status"
          action={
            <Button variant="link" onClick={showSetUp}>
              Set it up
            </Button>
          }
        />
      )}
    </>
  );
}
