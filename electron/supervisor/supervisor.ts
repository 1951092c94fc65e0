import type { Snapshot } from '@shared/api/events';
import { SETTINGS_TOPIC } from '@shared/api/settings';
import { messageOf } from '@shared/errors';
import type { Session } from '@shared/session';
import { configPath } from './base/config/config-path';
import { configSchema } from './base/config/schema';
import { WatchedFile } from './base/config/watched-file';
import { SessionKeyStore } from './base/history/session-key-store';
import { openStateDatabase } from './base/history/state-database';
import { lockState } from './base/history/state-lock';
import { OutputStore } from './base/output/output-store';
import { launch } from './base/process/launch';
import type { Resolver } from './base/runtime/addresses';
import { Alerts } from './base/runtime/alerts';
import { type Clock, systemClock } from './base/runtime/clock';
import { EventBus } from './base/runtime/event-bus';
import type { Places } from './base/runtime/places';
import { preparePlaces } from './base/runtime/private-folders';
import type { Services } from './base/services';
import { loadShellParser } from './base/shell-syntax/parser';
import { Executions } from './engine/executions/executions';
import { Ledger } from './engine/executions/ledger';
import { Observer } from './engine/executions/observer';
import { Mailbox } from './engine/mailbox/mailbox';
import { WakeUps } from './engine/mailbox/wake-ups';
import { Network } from './engine/network/network';
import { Ports } from './engine/network/ports';
import { Permissions } from './engine/permissions/permissions';
import { Arrivals } from './engine/presence/arrivals';
import { Presence } from './engine/presence/presence';
import { createSandbox } from './engine/sandbox/create-sandbox';
import type { Sandbox } from './engine/sandbox/sandbox';
import type { Environment } from './engine/sessions/environment';
import { captureLoginEnvironment } from './engine/sessions/login-environment';
import { Sessions } from './engine/sessions/sessions';
import { Transcript } from './engine/sessions/transcript';
import { Evaluators } from './features/eval/evaluators';
import { Keepers } from './features/jobs/keepers';
import type { Machine } from './features/jobs/shell-kinds';
import { Rehearsals } from './features/rehearsal/rehearsals';
import { Reminders } from './features/reminders/reminders';
import { Retention } from './features/retention/retention';
import { StatusBoard } from './features/status/status-board';
import { Tasks } from './features/tasks/tasks';

export interface SupervisorOptions {
  places: Places;
  /** What the user's login shell starts from. */
  env?: NodeJS.ProcessEnv;
  clock?: Clock;
  /** Looks up the names that commands reach through the proxy. */
  resolver?: Resolver;
}

/** Undone in reverse order when the supervisor stops, or fails to start. */
type Cleanups = (() => void | Promise<void>)[];

async function runCleanups(cleanups: Cleanups): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

function openServices(options: SupervisorOptions, cleanups: Cleanups): Services {
  const { places, clock = systemClock } = options;
  preparePlaces(places);
  const lock = lockState(places.state);
  cleanups.push(() => lock.release());
  const alerts = new Alerts();
  const config = new WatchedFile(configPath(places), configSchema, alerts);
  cleanups.push(() => config.dispose());
  const database = openStateDatabase(places.state, alerts, clock);
  cleanups.push(() => database.close());
  return { places, clock, alerts, config, database, bus: new EventBus() };
}

/** Owns one state folder, and joins the parts that work on it. It knows nothing of Electron. */
export class Supervisor {
  readonly sessions: Sessions;
  readonly transcript: Transcript;
  readonly mailbox: Mailbox;
  readonly output: OutputStore;
  readonly ledger: Ledger;
  readonly observer: Observer;
  readonly network: Network;
  readonly executions: Executions;
  readonly ports: Ports;
  readonly rehearsals: Rehearsals;
  readonly retention: Retention;
  readonly evaluators: Evaluators;
  readonly reminders: Reminders;
  readonly presence: Presence;
  readonly arrivals: Arrivals;
  readonly wakeUps: WakeUps;
  readonly status: StatusBoard;
  readonly tasks: Tasks;

  private constructor(
    readonly services: Services,
    readonly sandbox: Sandbox,
    readonly permissions: Permissions,
    readonly machine: Machine,
    loginEnvironment: Environment,
    resolver: Resolver | undefined,
    private readonly cleanups: Cleanups,
  ) {
    const { clock, config } = services;
    this.sessions = new Sessions(services, loginEnvironment);
    this.transcript = new Transcript(services);
    this.mailbox = new Mailbox(services, this.transcript);
    this.output = new OutputStore(services);
    this.ledger = new Ledger(services, this.transcript, this.mailbox, this.output);
    this.observer = new Observer(this.ledger, clock);
    const { sessions, output, ledger, observer } = this;
    const keepers = new Keepers(services, output);
    const parts = { services, clock, sessions, output, ledger, observer, keepers, sandbox, launch };
    this.network = new Network({ ...parts, permissions, resolver });
    this.executions = new Executions({ ...parts, network: this.network, authorizer: permissions });
    this.ports = new Ports(this.network, this.executions);
    this.rehearsals = new Rehearsals({
      ...parts,
      sockets: this.network.sockets,
      inbox: permissions.inbox,
      executions: this.executions,
    });
    this.retention = new Retention(services, output, ledger, this.executions);
    this.evaluators = new Evaluators({ services, sessions, output, executions: this.executions });
    this.reminders = new Reminders(services, this.mailbox, ledger);
    const keys = new SessionKeyStore(services.database);
    const attendance = { services, sessions, keys, transcript: this.transcript };
    this.presence = new Presence({
      ...attendance,
      permissions,
      executions: this.executions,
      release: (id): Promise<unknown> =>
        Promise.all([this.network.release(id), this.evaluators.release(id), sandbox.release(id)]),
      closeSession: (id): Promise<Session> => this.closeSession(id),
    });
    this.arrivals = new Arrivals({ ...attendance, presence: this.presence });
    this.wakeUps = new WakeUps(services, this.mailbox);
    this.status = new StatusBoard(services, this.executions, sandbox);

    ledger.settling.on(({ durable, session_id }) => {
      // Deferred, so that a recovery has found every job of the session by then.
      if (durable) queueMicrotask(() => void this.releaseIfOver(session_id));
    });
    this.executions.recover();
    this.tasks = new Tasks({
      services,
      sessions,
      loginEnvironment,
      executions: this.executions,
      mailbox: this.mailbox,
      closeSession: (id): Promise<Session> => this.closeSession(id),
    });
    // Deferred, so that the card whose answer changed the rules is settled by that answer.
    const rejudge = (): void => queueMicrotask(() => this.executions.rejudge());
    permissions.changed.on(rejudge);
    config.changed.on(rejudge);
    config.changed.on(() => services.bus.publish({ type: 'changed', topic: SETTINGS_TOPIC }));

    cleanups.push(
      () => this.network.dispose(),
      () => this.rehearsals.dispose(),
      () => this.retention.dispose(),
      () => this.reminders.dispose(),
      () => observer.dispose(),
      () => this.presence.dispose(),
      () => this.status.dispose(),
      () => this.evaluators.dispose(),
      () => this.tasks.dispose(),
      () => this.executions.shutDown(),
    );
  }

  static async start(options: SupervisorOptions): Promise<Supervisor> {
    const cleanups: Cleanups = [];
    try {
      const services = openServices(options, cleanups);
      const machine = { platform: process.platform, env: options.env ?? process.env };
      const [sandbox, loginEnvironment] = await Promise.all([
        createSandbox(services),
        captureLoginEnvironment(machine.env, options.places.home, services.alerts),
        loadShellParser(),
      ]);
      cleanups.push(() => sandbox.dispose());
      const permissions = await Permissions.create(services, sandbox);
      cleanups.push(() => permissions.dispose());
      const supervisor = new Supervisor(
        services,
        sandbox,
        permissions,
        machine,
        loginEnvironment,
        options.resolver,
        cleanups,
      );
      await supervisor.network.resume(
        supervisor.executions.allLive().filter(({ record }) => record.durable),
      );
      return supervisor;
    } catch (error) {
      await runCleanups(cleanups);
      throw error;
    }
  }

  snapshot(): Snapshot {
    return {
      sequence: this.services.bus.sequence,
      status: this.status.current,
      sessions: this.sessions.recent(),
      executions: this.executions.allLive().map((live) => live.record),
      cards: this.permissions.inbox.list(),
    };
  }

  /** Answers once its processes are gone. Durable jobs go on, and keep its temp folder until they end. */
  async closeSession(id: string): Promise<Session> {
    const session = this.sessions.markClosed(id);
    const others = this.executions
      .allLive(id)
      .filter(({ record }) => !record.durable || record.state !== 'running');
    await this.executions.stopAll(others, 'Its session was closed.');
    await this.evaluators.release(id);
    this.permissions.forgetSession(id);
    this.reminders.forgetSession(id);
    await this.releaseIfOver(id);
    return session;
  }

  stop(): Promise<void> {
    return runCleanups(this.cleanups);
  }

  private async releaseIfOver(sessionId: string): Promise<void> {
    const isClosed = this.sessions.get(sessionId).closed_at !== undefined;
    if (!isClosed || this.executions.allLive(sessionId).length > 0) return;
    this.network.release(sessionId);
    await this.sandbox.release(sessionId).catch((error: unknown) => {
      this.services.alerts.raise({
        id: `release-${sessionId}`,
        severity: 'warning',
        text: `The temp folder of session ${sessionId} could not be removed: ${messageOf(error)}`,
      });
    });
  }
}
