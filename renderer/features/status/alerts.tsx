import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { formatCount } from '@shared/display/quantities';
import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import { attempt, call } from '../../stores/api';
import { useHosts } from '../../stores/hosts';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Popover } from '../../ui/menu';
import { HostText } from '../hosts/host-text';
import { SessionName } from '../hosts/session-name';
import styles from './status.module.css';

/** The alerts of every host: the latest in the status zone, and all of them a click away. */
export function Alerts(): ReactElement | null {
  const byHost = useHosts(
    useShallow(
      ({ states }) => new Map([...states].map(([host, { status }]) => [host, status.alerts])),
    ),
  );
  const alerts = [...byHost]
    .flatMap(([host, list]) => list.map((alert) => ({ host, ...alert })))
    // The inbox shows those that need a decision.
    .filter(({ in_inbox }) => !in_inbox);
  const latest = alerts.at(-1);
  if (!latest) return null;
  const tone = alerts.some(({ severity }) => severity === 'error') ? 'danger' : 'warning';
  const trigger = (
    <button type="button" className={styles.item} data-tone={tone}>
      <TriangleAlert aria-hidden />
      {formatCount(alerts.length, 'alert')}:{' '}
      <span className={styles.alertText}>
        <HostText host={latest.host} text={latest.text} />
      </span>
    </button>
  );
  return (
    <Popover label="Alerts" trigger={trigger}>
      <div className="stack">
        {alerts.map(({ host, id, severity, text, session_id }) => (
          <Callout
            key={`${host} ${id}`}
            tone={severity === 'error' ? 'danger' : 'warning'}
            action={
              <Button
                variant="link"
                onClick={() => void attempt(call(host, 'system.dismissAlert', { id }))}
              >
                Dismiss
              </Button>
            }
          >
            {session_id ? (
              <strong>
                <SessionName host={host} sessionId={session_id} />:{' '}
              </strong>
            ) : (
              host !== LOCAL_HOST && <strong>{host}: </strong>
            )}
            <HostText host={host} text={text} />
          </Callout>
        ))}
      </div>
    </Popover>
  );
}
