import type { Alert } from '@shared/api/events';
import type { Alerts } from '../../base/runtime/alerts';
import type { InboxItems } from './inbox-items';

/** Gives each alert that needs a decision one lasting item. Ending either of the two ends both. */
export function keepAlertsInInbox(alerts: Alerts, items: InboxItems): void {
  const close = (alertId: string): void => {
    for (const item of items.list()) {
      if (item.kind === 'alert' && item.alert_id === alertId) items.close(item.id);
    }
  };
  const post = ({ id, text, session_id, in_inbox }: Alert): void => {
    if (!in_inbox) return;
    const open = items.list().find((item) => item.kind === 'alert' && item.alert_id === id);
    if (open) items.update({ ...open, text });
    else items.postLasting({ kind: 'alert', alert_id: id, text, session_id });
  };
  for (const alert of alerts.list()) post(alert);
  alerts.raised.on(post);
  alerts.cleared.on(close);
  items.changed.on((item) => {
    if (item.kind === 'alert' && item.alert_id && !items.has(item.id)) alerts.clear(item.alert_id);
  });
}
