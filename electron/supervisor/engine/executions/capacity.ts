import type { Alerts } from '../../base/runtime/alerts';
import { DescriptorBudget } from '../../base/runtime/descriptors';
import type { LiveExecution } from './live-execution';

const KIND = 'descriptor_limit';

/** How many commands the supervisor as a whole has room for, and the word on those that must wait. */
export class Capacity {
  /** Whether work waits for room, which an ending in any session may then free. */
  isExhausted = false;
  private readonly budget = new DescriptorBudget();

  constructor(private readonly alerts: Alerts) {}

  /** The part of `ready` that can start now, beside the `running` ones. */
  admit(ready: LiveExecution[], running: LiveExecution[]): LiveExecution[] {
    const starting = running.filter(({ record }) => record.started_at === undefined).length;
    const room = ready.length && this.budget.room({ running: running.length, starting });
    this.holdBack(ready.slice(room));
    return ready.slice(0, room);
  }

  private holdBack(waiting: LiveExecution[]): void {
    this.isExhausted = waiting.length > 0;
    if (!this.isExhausted) {
      this.alerts.clear(KIND);
      return;
    }
    const cause = `Watchdeck may open only ${this.budget.limit} files, so it runs fewer commands at once.`;
    const text = `${cause} Raise the hard limit (ulimit -Hn) where it starts.`;
    this.alerts.raise({ id: KIND, severity: 'warning', text });
    for (const live of waiting) {
      const { hints } = live.record;
      if (hints.some((hint) => hint.kind === KIND)) continue;
      live.amend({ hints: [...hints, { kind: KIND, text: `It had to queue: ${cause}` }] });
    }
  }
}
