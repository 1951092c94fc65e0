import type { Alert } from '@shared/api/events';
import { Emitter } from './emitter';
import { log } from './log';

const MAX_ALERTS = 100;

/** What the operator should know. Raising an id again replaces its text. */
export class Alerts {
  readonly changed = new Emitter();
  readonly raised = new Emitter<Alert>();
  /** Gives the id, also of an alert that an earlier supervisor raised. */
  readonly cleared = new Emitter<string>();
  private readonly alerts = new Map<string, Alert>();

  list(): Alert[] {
    return [...this.alerts.values()];
  }

  raise(alert: Alert): void {
    if (this.alerts.get(alert.id)?.text === alert.text) return;
    log.warn(alert.text);
    this.alerts.set(alert.id, alert);
    const [oldest] = this.alerts.keys();
    if (this.alerts.size > MAX_ALERTS && oldest !== undefined) this.alerts.delete(oldest);
    this.changed.emit();
    this.raised.emit(alert);
  }

  clear(id: string): void {
    this.cleared.emit(id);
    if (this.alerts.delete(id)) this.changed.emit();
  }
}
