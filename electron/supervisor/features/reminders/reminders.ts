import { WatchdeckError } from '@shared/errors';
import { ReminderStore } from '../../base/history/reminder-store';
import { type Caller, ownerOf } from '../../base/runtime/caller';
import type { Timer } from '../../base/runtime/clock';
import { randomId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';
import type { Ledger } from '../../engine/executions/ledger';
import type { LiveExecution } from '../../engine/executions/live-execution';
import { labelOf } from '../../engine/executions/wording';
import type { Mailbox } from '../../engine/mailbox/mailbox';

export const MAX_REMINDERS = 100;
/** Timers stand still while the machine sleeps, so the wall clock is read again this often. */
const RECHECK_MS = 30_000;
const STORE_RETRY_MS = 2000;

/** Future wake-ups. They are stored, so one that falls due while Watchdeck is down comes at its start. */
export class Reminders {
  private readonly store: ReminderStore;
  private timer: Timer | undefined;

  constructor(
    private readonly services: Services,
    private readonly mailbox: Mailbox,
    ledger: Ledger,
  ) {
    this.store = new ReminderStore(services.database);
    ledger.settling.on((execution) => {
      if (execution.durable) this.store.removeOfJob(ownerOf(execution), execution.execution_id);
    });
    this.arm();
  }

  add(caller: Caller, dueAt: number, message: string): string {
    if (this.store.countOwn(caller) >= MAX_REMINDERS) {
      const advice = `You have ${MAX_REMINDERS} reminders pending, which is the limit. Cancel one first.`;
      throw new WatchdeckError('too_many_reminders', advice);
    }
    return this.insert(caller, dueAt, message, null);
  }

  /** One reminder, counted from the job's start. */
  addForJob(job: LiveExecution, delayMs: number): void {
    const stopListening = job.changed.on(() => {
      const { execution_id, started_at } = job.record;
      if (started_at === undefined || job.isFinished) return;
      stopListening();
      const message = `Job ${execution_id} "${labelOf(job.record)}" may still be running. This is no completion: poll it once if you need to know.`;
      const insert = (): string =>
        this.insert(ownerOf(job.record), started_at + delayMs, message, execution_id);
      this.services.database.attempt(insert);
    });
  }

  cancel(caller: Caller, id: string): void {
    if (this.store.removeOwn(caller, id)) return;
    const message = `You have no pending reminder ${id}. It may have come already, or been cancelled.`;
    throw new WatchdeckError('unknown_reminder', message);
  }

  forgetSession(sessionId: string): void {
    this.store.removeOfSession(sessionId);
  }

  dispose(): void {
    this.timer?.cancel();
  }

  private insert(
    caller: Caller,
    dueAt: number,
    message: string,
    executionId: string | null,
  ): string {
    const id = randomId(8);
    this.store.insert({ ...caller, id, dueAt: Math.ceil(dueAt), message, executionId });
    this.arm();
    return id;
  }

  private arm(soonestMs = 0): void {
    const { clock } = this.services;
    const dueAt = this.store.nextDueAt();
    this.timer?.cancel();
    if (dueAt === undefined) return;
    const delayMs = Math.min(RECHECK_MS, Math.max(soonestMs, dueAt - clock.now()));
    this.timer = clock.after(delayMs, () => this.mailDue());
  }

  private mailDue(): void {
    const { database, clock } = this.services;
    const isStored = database.attempt(() => {
      for (const { sessionId, owner, message, executionId } of this.store.takeDue(clock.now())) {
        const execution_id = executionId ?? undefined;
        this.mailbox.post(
          { sessionId, owner },
          { kind: 'reminder', execution_id, text: message, wakes: true },
        );
      }
    });
    this.arm(isStored ? 0 : STORE_RETRY_MS);
  }
}
