import { TASKS_TOPIC } from '@shared/api/tasks';
import { isWiderTier, type Tier } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { Task, TaskChanges, TaskFields, TaskRun } from '@shared/task';
import { validate } from '@shared/validation';
import type { Document } from 'yaml';
import { tasksPath } from '../../base/config/config-path';
import { expandHome } from '../../base/config/fields';
import { WatchedFile } from '../../base/config/watched-file';
import { editYaml } from '../../base/config/yaml-edit';
import { TaskStore } from '../../base/history/task-store';
import { realWorkspace } from '../../engine/sessions/sessions';
import { missingFrom, renamesBetween, workOf } from './renames';
import { Runner, type RunnerParts } from './runner';
import { describeSchedule } from './schedule';
import { isScheduled, Scheduler } from './scheduler';
import { type TasksFile, taskEntrySchema, tasksFileSchema } from './settings';
import { appendTask, changeTask, removeTask, withReplacements } from './task-edits';
import { tierOf } from './tier';

function taskNamed(tasks: TaskFields[], name: string): TaskFields {
  const task = tasks.find((each) => each.name === name);
  if (task !== undefined) return task;
  const message = `There is no task called "${name}". "watchdeck task list" shows them.`;
  throw new WatchdeckError('unknown_task', message);
}

function checkNameIsFree(tasks: TaskFields[], name: string): void {
  if (!tasks.some((task) => task.name === name)) return;
  const message = `There is already a task called "${name}". Update it, or choose another name.`;
  throw new WatchdeckError('duplicate_task', message);
}

function widenedAlertId(name: string): string {
  return `task-widened:${name}`;
}

/** The tasks of `tasks.yml`: what the operator can see of them, and do with them. */
export class Tasks {
  readonly file: WatchedFile<typeof tasksFileSchema>;
  private readonly store: TaskStore;
  private readonly runner: Runner;
  private readonly scheduler: Scheduler;
  /** The tasks as the runner and the scheduler know them. */
  private followed: TaskFields[] = [];

  constructor(private readonly parts: RunnerParts) {
    const { services } = parts;
    const { places, alerts, database, bus } = services;
    this.file = new WatchedFile(tasksPath(places), tasksFileSchema, alerts);
    this.store = new TaskStore(database);
    this.runner = new Runner(parts, this.store, (task) => this.tierOf(task).tier);
    this.scheduler = new Scheduler(services, this.store, this.runner);
    // An invalid file changes only the alerts.
    for (const source of [this.file, this.runner, this.scheduler, alerts]) {
      source.changed.on(() => bus.publish({ type: 'changed', topic: TASKS_TOPIC }));
    }
  }

  /** Call it once agents can connect, as a run may start one. */
  startScheduling(): void {
    const { executions } = this.parts;
    this.scheduler.setPaused(executions.paused);
    executions.changed.on(() => this.scheduler.setPaused(executions.paused));
    this.file.changed.on(() => this.followFile());
    // A file that cannot be read says nothing of which tasks there are.
    if (this.file.trusted) this.followFile();
  }

  stopScheduling(): void {
    this.scheduler.stop();
  }

  /** Waits until the runs, whose commands must have been stopped, are written down. */
  async dispose(): Promise<void> {
    this.scheduler.stop();
    this.file.dispose();
    await this.runner.whenAllOver();
  }

  list(): Task[] {
    return this.latest().map((task) => this.describe(task));
  }

  add(fields: TaskFields): Task {
    const task = validate(taskEntrySchema, fields, 'the task');
    this.checkPlaces(task);
    this.edit((document, { tasks }) => {
      checkNameIsFree(tasks, task.name);
      appendTask(document, task);
      this.freeName(task.name);
    });
    return this.describe(task);
  }

  /** `confirmed` is the tier that the operator saw and agreed to, which then needs no alert. */
  update(name: string, given: TaskChanges, confirmed?: Tier): Task {
    const changes = withReplacements(given);
    const newName = changes.name?.trim() ?? name;
    editYaml(this.file.path, tasksFileSchema, (document, { tasks }) => {
      const task = taskNamed(tasks, name);
      const kept = Object.entries({ ...task, ...changes }).filter(([, value]) => value !== null);
      validate(taskEntrySchema, Object.fromEntries(kept), 'the task');
      this.checkPlaces(changes);
      if (newName !== name) checkNameIsFree(tasks, newName);
      changeTask(document, tasks.indexOf(task), changes);
    });
    // Where its work changed too, the file alone does not show that it is the same task.
    if (newName !== name) {
      this.freeName(newName);
      this.runner.rename(name, newName);
    }
    const updated = this.describe(taskNamed(this.latest(), newName));
    if (updated.tier === confirmed) this.parts.services.alerts.clear(widenedAlertId(newName));
    return updated;
  }

  remove(name: string): void {
    this.edit((document, { tasks }) => removeTask(document, tasks.indexOf(taskNamed(tasks, name))));
  }

  async run(name: string, wait: boolean): Promise<TaskRun> {
    const task = taskNamed(this.latest(), name);
    if (this.runner.workOf(name) !== undefined) {
      const message = `The task "${name}" is still at work, and never overlaps itself. Wait for it, or stop it: "watchdeck ps" shows it.`;
      throw new WatchdeckError('task_running', message);
    }
    const at = this.parts.services.clock.now();
    const run = this.store.insert({ task: name, trigger: 'manual', status: 'running', at });
    this.runner.start(task, run);
    this.runner.changed.emit();
    if (wait || this.runner.workOf(name) === undefined) await this.runner.whenOver(name);
    return this.runner.withExecution(this.store.find(run.id) ?? run);
  }

  runs(name: string, limit: number): TaskRun[] {
    const runs = this.store.runs(name, limit);
    if (runs.length === 0) taskNamed(this.latest(), name);
    return runs.map((run) => this.runner.withExecution(run));
  }

  private followFile(): void {
    const { tasks } = this.file.current;
    const gone = missingFrom(tasks, this.followed);
    this.parts.services.database.attempt(() => {
      for (const task of missingFrom(this.followed, tasks)) {
        const earlierWork = this.store.takeRemoval(task.name) ?? workOf(task);
        // A task that is cut from the file and pasted back is still the same task.
        if (earlierWork !== workOf(task)) this.freeName(task.name);
      }
      for (const task of gone) this.store.noteRemoval(task.name, workOf(task));
      for (const { from, to } of renamesBetween(this.followed, tasks)) this.runner.rename(from, to);
    });
    for (const { name } of gone) this.runner.clearAlert(name);
    for (const { from, to } of renamesBetween(this.followed, tasks)) {
      this.announceWidening(taskNamed(this.followed, from), taskNamed(tasks, to));
    }
    this.followed = tasks;
    this.runner.withdrawOutdated(tasks);
    this.scheduler.setTasks(tasks);
  }

  /** Files a removed task's runs under another name, so that a new task starts with none. */
  private freeName(name: string): void {
    this.store.takeRemoval(name);
    const [lastRun] = this.store.runs(name, 1);
    if (lastRun !== undefined)
      this.runner.rename(name, `${name} (removed after run ${lastRun.id})`);
  }

  /** A name can decide the tier, which someone who renames a task may not have in mind. */
  private announceWidening(before: TaskFields, after: TaskFields): void {
    const [was, now] = [this.tierOf(before), this.tierOf(after)];
    if (after.sandbox !== undefined || !isWiderTier(now.tier, was.tier)) return;
    this.parts.services.alerts.raise({
      id: widenedAlertId(after.name),
      severity: 'warning',
      in_inbox: true,
      text: `The task ${before.name} was renamed to ${after.name}, and so runs as ${now.tier}. It was ${was.tier}, by ${was.tier_source}. To keep that, give it "sandbox: ${was.tier}".`,
    });
  }

  /** Someone who saves the file and runs a task at once means what they saved. */
  private latest(): TaskFields[] {
    this.file.reload();
    return this.file.current.tasks;
  }

  private edit(change: (document: Document, current: TasksFile) => void): void {
    editYaml(this.file.path, tasksFileSchema, change);
    this.file.reload();
  }

  /** Not a rule of the file, in which one unplugged disk would stop every task. */
  private checkPlaces({ workspace, session }: TaskChanges): void {
    if (workspace) realWorkspace(expandHome(workspace, this.parts.services.places.home));
    if (session) this.parts.sessions.getOpen(session);
  }

  tierOf(task: TaskFields): Pick<Task, 'tier' | 'tier_source'> {
    return tierOf(task, this.file.current.tier_defaults, this.parts.services.places.home);
  }

  private whyHeld(task: TaskFields): string | undefined {
    if (task.enabled === false) return 'Disabled';
    if (!isScheduled(task)) return undefined;
    if (this.parts.executions.paused) return 'Watchdeck is paused';
    return this.scheduler.nextRunOf(task.name) === undefined ? 'No slot is left' : undefined;
  }

  private describe(task: TaskFields): Task {
    const [latest] = this.store.runs(task.name, 1);
    const fired = this.store.lastFired(task.name);
    const held = this.whyHeld(task);
    return {
      ...task,
      ...this.tierOf(task),
      schedule: describeSchedule(task),
      next_run_at: held ? undefined : this.scheduler.nextRunOf(task.name),
      held,
      last_run: fired && this.runner.withExecution(fired),
      last_skip: latest?.status === 'skipped' ? latest : undefined,
    };
  }
}
