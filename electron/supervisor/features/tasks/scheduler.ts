import { MINUTE_MS, SECOND_MS } from '@shared/display/quantities';
import { messageOf } from '@shared/errors';
import type { TaskFields } from '@shared/task';
import type { Progress, RunDraft, StoredRun, TaskStore } from '../../base/history/task-store';
import type { Timer } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import { lastSlot, type Schedule, scheduleOf, signatureOf } from './schedule';

/** Timers stand still in sleep and know nothing of a clock that is set, so it is read this often. */
const CLOCK_CHECK_MS = 10 * SECOND_MS;
/** A slot that is noticed later than this was missed. */
const ON_TIME_MS = MINUTE_MS;
const ALERT_ID = 'task-scheduler';

const CAUSES = {
  closed: 'Watchdeck was not running.',
  paused: 'Watchdeck was paused.',
  asleep: 'The machine was asleep, or its clock jumped ahead.',
  rewound: 'The clock was set back. Slots that have had their run get no second one.',
};

/** What the scheduler needs of whatever carries out a run. */
export interface RunStarter {
  /** Why a new run of the task would overlap an earlier one. */
  obstacleTo(task: TaskFields): string | undefined;
  start(task: TaskFields, run: StoredRun): void;
}

interface Entry {
  task: TaskFields;
  schedule: Schedule;
  progress: Required<Progress>;
  next: number | undefined;
}

export function isScheduled({ enabled, every, cron }: TaskFields): boolean {
  return enabled !== false && (every ?? cron) !== undefined;
}

/** Gives each slot at most one run. The run is stored before it starts, and a slot is a unique key. */
export class Scheduler {
  readonly changed = new Emitter();
  private readonly entries = new Map<string, Entry>();
  /** Tasks that are still to be brought into `entries`. */
  private incoming: TaskFields[] | undefined;
  private timer: Timer | undefined;
  private isPaused = false;
  private isStopped = false;
  /** Slots before this were missed, however lately. */
  private watching: { since: number; cause: string };

  constructor(
    private readonly services: Pick<Services, 'clock' | 'database' | 'alerts'>,
    private readonly store: TaskStore,
    private readonly starter: RunStarter,
  ) {
    this.watching = { since: services.clock.now(), cause: CAUSES.closed };
  }

  nextRunOf(name: string): number | undefined {
    return this.entries.get(name)?.next;
  }

  setTasks(tasks: TaskFields[]): void {
    this.incoming = tasks.filter(isScheduled);
    this.tick();
  }

  /** Slots that pass in a pause count as missed once it ends. */
  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return;
    this.isPaused = isPaused;
    if (!isPaused) this.watching = { since: this.services.clock.now(), cause: CAUSES.paused };
    this.tick();
    this.changed.emit();
  }

  stop(): void {
    this.isStopped = true;
    this.timer?.cancel();
  }

  private tick(): void {
    if (this.isStopped) return;
    const { clock, alerts } = this.services;
    this.timer?.cancel();
    let delay = CLOCK_CHECK_MS;
    try {
      const now = clock.now();
      this.watching.since = Math.min(this.watching.since, now);
      this.takeIncoming(now);
      if (this.isPaused) return;
      for (const entry of this.entries.values()) this.advance(entry, now);
      const dueTimes = [...this.entries.values()].flatMap(({ next }) => next ?? []);
      alerts.clear(ALERT_ID);
      if (this.entries.size === 0) return;
      delay = Math.min(delay, Math.max(0, Math.min(...dueTimes) - clock.now()));
    } catch (error) {
      const text = `Scheduled tasks wait, because their runs cannot be recorded: ${messageOf(error)}`;
      alerts.raise({ id: ALERT_ID, severity: 'error', text });
    }
    this.timer = clock.after(delay, () => this.tick());
  }

  /** A schedule that is new, changed or switched back on starts now, and owes nothing. */
  private takeIncoming(now: number): void {
    if (this.incoming === undefined) return;
    const stored = this.store.progress();
    this.entries.clear();
    for (const task of this.incoming) {
      const signature = signatureOf(task);
      const earlier = stored.get(task.name);
      const { anchor = now, cursor = now } = earlier?.signature === signature ? earlier : {};
      const progress = { signature, anchor, cursor };
      const entry = { task, progress, schedule: scheduleOf(task, anchor), next: undefined };
      this.moveCursor(entry, cursor);
      this.entries.set(task.name, entry);
    }
    for (const [name, { cursor, ...progress }] of stored) {
      if (cursor !== undefined && !this.entries.has(name)) this.store.setProgress(name, progress);
    }
    this.incoming = undefined;
  }

  private advance(entry: Entry, now: number): void {
    const { next, task, progress } = entry;
    const isRewound = now < progress.cursor - ON_TIME_MS;
    if (!isRewound && (next === undefined || next > now)) return;
    const run = this.services.database.transaction(() => {
      let claimed: StoredRun | undefined;
      if (isRewound) this.skip({ task: task.name, at: now, reason: CAUSES.rewound });
      else if (next !== undefined) claimed = this.claim(entry, next, now);
      this.moveCursor(entry, now);
      return claimed;
    });
    if (run !== undefined) this.starter.start(task, run);
    this.changed.emit();
  }

  /** Of the slots from `first` until now, only the last can get a run. */
  private claim({ task, schedule }: Entry, first: number, now: number): StoredRun | undefined {
    const facts = { task: task.name, at: now };
    const slot = lastSlot(schedule, first, now);
    const cause = first < this.watching.since ? this.watching.cause : CAUSES.asleep;
    if (first < slot) {
      const before = lastSlot(schedule, first, slot - 1);
      this.skip({ ...facts, first_slot: first, slot: before, reason: cause });
    }
    if (this.store.hasFired(task.name, slot)) return undefined;

    const isMissed = slot < this.watching.since || now - slot > ON_TIME_MS;
    const obstacle = isMissed && task.missed === 'skip' ? cause : this.starter.obstacleTo(task);
    if (obstacle !== undefined) {
      this.skip({ ...facts, first_slot: slot, slot, reason: obstacle });
      return undefined;
    }
    const run = { ...facts, slot, status: 'running' } as const;
    return this.store.insert(
      isMissed ? { ...run, trigger: 'catch_up', reason: cause } : { ...run, trigger: 'schedule' },
    );
  }

  /** Slots that are skipped in a row for one reason share a record. */
  private skip(draft: Omit<RunDraft, 'status' | 'trigger'>): void {
    const [latest] = this.store.runs(draft.task, 1);
    if (latest?.status === 'skipped' && latest.reason === draft.reason) {
      this.store.update({ ...latest, at: draft.at, slot: draft.slot });
    } else {
      this.store.insert({ ...draft, status: 'skipped', trigger: 'schedule' });
    }
  }

  private moveCursor(entry: Entry, cursor: number): void {
    const { task, schedule } = entry;
    const progress = { ...entry.progress, cursor };
    this.store.setProgress(task.name, progress);
    let next = schedule(cursor);
    while (next !== undefined && this.store.hasFired(task.name, next)) next = schedule(next);
    this.services.database.afterCommit(() => Object.assign(entry, { progress, next }));
  }
}
