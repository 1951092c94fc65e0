import { isDeepStrictEqual } from 'node:util';
import type { Tier } from '@shared/boundary';
import { describeRunStatus, explainRun } from '@shared/display/tasks';
import { messageOf } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER, type Session } from '@shared/session';
import { actionOf, type TaskFields, type TaskRun } from '@shared/task';
import { expandHome } from '../../base/config/fields';
import type { StoredRun, TaskStore } from '../../base/history/task-store';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { Mailbox } from '../../engine/mailbox/mailbox';
import type { Environment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import { agentRequest, commandRequest } from './requests';
import type { RunStarter } from './scheduler';
import { refuseAgentsLink } from './workspace-links';

/** Not the agent's own path, so that the agent neither lists nor stops its own client. */
const CLIENT_OWNER = `${ROOT_OWNER}/client`;

export interface RunnerParts {
  services: Services;
  sessions: Sessions;
  executions: Executions;
  mailbox: Mailbox;
  loginEnvironment: Environment;
  closeSession(id: string): Promise<unknown>;
}

interface ActiveRun {
  run: StoredRun;
  /** What it was asked to do, and with what reach. */
  order: unknown;
  live: LiveExecution | undefined;
  over: Promise<void>;
}

function alertIdOf(task: string): string {
  return `task:${task}`;
}

function statusOf({ ending, outcome }: Execution): TaskRun['status'] {
  if (ending === 'exited') return outcome === 'failure' ? 'failed' : 'succeeded';
  if (ending === 'stopped' || ending === 'cancelled' || ending === 'interrupted') return 'stopped';
  return ending === 'lost' ? 'lost' : 'failed';
}

/** Carries out runs, each in a session of its own that closes when the run is over. */
export class Runner implements RunStarter {
  readonly changed = new Emitter();
  private readonly active = new Set<ActiveRun>();

  constructor(
    private readonly parts: RunnerParts,
    private readonly store: TaskStore,
    private readonly tierOf: (task: TaskFields) => Tier,
  ) {
    // What a supervisor that died left behind is settled, and never started again.
    for (const run of store.unfinished()) {
      const reason = run.execution_id ? run.reason : 'Watchdeck ended unexpectedly as it began.';
      this.follow({ ...run, status: 'lost', reason }, undefined);
    }
  }

  obstacleTo(task: TaskFields): string | undefined {
    return this.isUnread(task) ? 'The previous message was still unread.' : this.workOf(task.name);
  }

  /** What a task still has under way, in words. */
  workOf(name: string): string | undefined {
    const live = this.activeRunsOf(name).find((each) => each.live !== undefined)?.live;
    if (live?.record.state === 'awaiting_approval')
      return 'The previous run was waiting for approval.';
    if (live !== undefined) return 'The previous run was still going.';
    return this.jobsOf(name).length > 0 ? 'A job of an earlier run was still going.' : undefined;
  }

  /** What a task has under way follows it to its new name, or it could overlap itself. */
  rename(from: string, to: string): void {
    const underWay = this.activeRunsOf(from).map(({ run }) => run);
    for (const run of underWay) run.task = to;
    for (const { session_id } of [...underWay, ...this.jobsOf(from)]) {
      if (session_id !== undefined) this.parts.sessions.update(session_id, { task: to });
    }
    this.store.rename(from, to);
  }

  clearAlert(name: string): void {
    this.parts.services.alerts.clear(alertIdOf(name));
  }

  /** Never throws: whatever goes wrong is the run's result. */
  start(task: TaskFields, claimed: StoredRun): void {
    const run = { ...claimed };
    try {
      if (actionOf(task) === 'message') {
        this.sendMessage(task);
        run.status = 'succeeded';
      } else {
        const session = this.openSession(task);
        run.session_id = session.id;
        this.store.update(run);
        run.execution_id = this.submit(task, session);
        this.parts.services.database.attempt(() => this.store.update(run));
      }
    } catch (error) {
      Object.assign(run, { status: 'failed', reason: messageOf(error) });
    }
    this.follow(run, this.orderOf(task));
  }

  /** A run that has not begun must not begin on orders that have changed since. */
  withdrawOutdated(tasks: TaskFields[]): void {
    for (const { run, live, order } of this.active) {
      if (live?.record.state !== 'awaiting_approval' && live?.record.state !== 'queued') continue;
      const task = tasks.find((each) => each.name === run.task);
      if (task !== undefined && isDeepStrictEqual(this.orderOf(task), order)) continue;
      const diagnostic = `Its task was ${task ? 'changed' : 'removed'} before it started.`;
      void live.stop({ ending: 'stopped', diagnostic });
    }
  }

  async whenOver(name: string): Promise<void> {
    await Promise.all(this.activeRunsOf(name).map(({ over }) => over));
  }

  async whenAllOver(): Promise<void> {
    await Promise.all([...this.active].map(({ over }) => over));
  }

  withExecution({ execution_id, ...run }: StoredRun): TaskRun {
    return {
      ...run,
      execution: execution_id ? this.parts.executions.find(execution_id) : undefined,
    };
  }

  /** An agent that was away for a night must not come back to a hundred copies. */
  private isUnread({ session, message }: TaskFields): boolean {
    const { sessions, mailbox } = this.parts;
    if (session === undefined || !sessions.isOpen(session)) return false;
    const unread = mailbox.unread({ sessionId: session, owner: ROOT_OWNER });
    return unread.some(({ kind, text }) => kind === 'message' && text === message);
  }

  private activeRunsOf(name: string): ActiveRun[] {
    return [...this.active].filter(({ run }) => run.task === name);
  }

  private jobsOf(name: string): Execution[] {
    const { executions, sessions } = this.parts;
    return executions
      .allLive()
      .map(({ record }) => record)
      .filter(({ durable, session_id }) => durable && sessions.get(session_id).task === name);
  }

  private orderOf(task: TaskFields): unknown {
    const { workspace, command, network, agent, prompt, args, confine } = task;
    return [workspace, command, network, agent, prompt, args, confine, this.tierOf(task)];
  }

  private sendMessage({ session = '', message = '' }: TaskFields): void {
    const { sessions, mailbox } = this.parts;
    const to = { sessionId: sessions.getOpen(session).id, owner: ROOT_OWNER };
    mailbox.post(to, { kind: 'message', text: message, wakes: true });
  }

  /** Archived from the start, so that it shows in the sidebar only while an agent works in it. */
  private openSession(task: TaskFields): Session {
    const { sessions, services } = this.parts;
    const workspace = expandHome(task.workspace ?? '', services.places.home);
    refuseAgentsLink(workspace, sessions);
    const { name } = task;
    const { id } = sessions.create({ workspace, name, task: name, tier: this.tierOf(task) });
    return sessions.update(id, { archived: true });
  }

  private submit(task: TaskFields, { id: sessionId, withheld }: Session): string {
    const { executions, loginEnvironment, services } = this.parts;
    if (actionOf(task) === 'command') {
      return executions.submit({ sessionId, owner: ROOT_OWNER }, commandRequest(task));
    }
    // The client needs its API key. Its commands go without, as in any session.
    const env = Object.fromEntries(withheld.map((name) => [name, loginEnvironment[name] ?? '']));
    if (loginEnvironment.WATCHDECK_HOME) env.WATCHDECK_HOME = services.places.config;
    return executions.submit(
      { sessionId, owner: CLIENT_OWNER },
      agentRequest(task, sessionId, env),
    );
  }

  private follow(run: StoredRun, order: unknown): void {
    const live = run.execution_id ? this.parts.executions.live(run.execution_id) : undefined;
    let state = live?.record.state;
    live?.changed.on(() => {
      if (live.record.state !== state) this.changed.emit();
      state = live.record.state;
    });
    const over = this.finish(run, live)
      .catch((error: unknown) => this.alert(run, `could not be closed: ${messageOf(error)}`))
      .finally(() => {
        this.active.delete(active);
        this.changed.emit();
      });
    const active = { run, order, live, over };
    this.active.add(active);
  }

  private async finish(run: StoredRun, live: LiveExecution | undefined): Promise<void> {
    const { sessions, closeSession } = this.parts;
    if (live !== undefined) await live.finished;
    if (run.session_id !== undefined) {
      await closeSession(run.session_id);
      sessions.update(run.session_id, { archived: true });
    }
    const { execution } = this.withExecution(run);
    const status = execution === undefined ? run.status : statusOf(execution);
    this.store.update({ ...run, status });

    if (status === 'succeeded') this.clearAlert(run.task);
    // Whoever starts a run by hand is looking at it.
    if (run.trigger === 'manual' || status === 'succeeded' || status === 'stopped') return;
    const result = { ...run, status, execution };
    this.alert(run, `did not succeed: ${describeRunStatus(result)}. ${explainRun(result)}`);
  }

  private alert({ task }: StoredRun, predicate: string): void {
    const text = `The last run of the task ${task} ${predicate}`.trim();
    this.parts.services.alerts.raise({
      id: alertIdOf(task),
      severity: 'warning',
      text,
      in_inbox: true,
    });
  }
}
