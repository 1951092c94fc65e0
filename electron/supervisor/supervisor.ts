import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Snapshot } from '@shared/api/events';
import { SETTINGS_TOPIC } from '@shared/api/settings';
import type { Session } from '@shared/session';
import { configPath } from './base/config/config-path';
import { watchIneffectiveSettings } from './base/config/ineffective-settings';
import { configSchema } from './base/config/schema';
import { WatchedFile } from './base/config/watched-file';
import { SessionKeyStore } from './base/history/session-key-store';
import { openStateDatabase } from './base/history/state-database';
import { lockState, type StateLock } from './base/history/state-lock';
import { Masker } from './base/masking/masker';
import { OutputStore } from './base/output/output-store';
import { launch as launchAnew } from './base/process/launch';
import type { Resolver } from './base/runtime/addresses';
import { Alerts } from './base/runtime/alerts';
import { type Clock, systemClock } from './base/runtime/clock';
import { EventBus } from './base/runtime/event-bus';
import type { Places } from './base/runtime/places';
import { preparePlaces } from './base/runtime/private-folders';
import { Scope } from './base/runtime/scope';
import type { Services } from './base/services';
import { loadShellParser } from './base/shell-syntax/parser';
import { Approvals } from './engine/approvals/approvals';
import { keepAlertsInInbox } from './engine/approvals/lasting-alerts';
import { Executions } from './engine/executions/executions';
import { Ledger } from './engine/executions/ledger';
import { newPathsStep } from './engine/executions/new-paths';
import { Observer } from './engine/executions/observer';
import { pnpmStoreStep } from './engine/executions/pnpm-store';
import { SessionHints } from './engine/executions/session-hints';
import { sandboxStep } from './engine/executions/steps';
import { Mailbox } from './engine/mailbox/mailbox';
import { WakeUps } from './engine/mailbox/wake-ups';
import { loopbackFactsStep } from './engine/network/loopback-facts';
import { Network } from './engine/network/network';
import { Ports } from './engine/network/ports';
import { Permissions } from './engine/permissions/permissions';
import { Arrivals } from './engine/presence/arrivals';
import { ConfinedArrivals } from './engine/presence/confined-arrivals';
import { IdleSessions } from './engine/presence/idle-sessions';
import { Presence } from './engine/presence/presence';
import { SessionScope } from './engine/presence/session-scope';
import { createSandbox } from './engine/sandbox/create-sandbox';
import type { Sandbox } from './engine/sandbox/sandbox';
import type { Environment } from './engine/sessions/environment';
import { captureLoginEnvironment } from './engine/sessions/login-environment';
import { Sessions } from './engine/sessions/sessions';
import { Transcript } from './engine/sessions/transcript';
import { Agents } from './features/agents/agents';
import { Changes } from './features/changes/changes';
import { ClientBoundaries } from './features/confined-clients/client-boundaries';
import { Evaluators } from './features/eval/evaluators';
import { GitGate } from './features/git-gate/git-gate';
import { lfsStep } from './features/git-gate/lfs-step';
import { HostedAgents } from './features/hosting/hosted-agents';
import { Keepers } from './features/jobs/keepers';
import type { Machine } from './features/jobs/shell-kinds';
import { ProtectedChanges } from './features/protected-changes/protected-changes';
import { Rehearsals } from './features/rehearsal/rehearsals';
import { Reminders } from './features/reminders/reminders';
import { Retention } from './features/retention/retention';
import { Secrets } from './features/secrets/secrets';
import { StatusBoard } from './features/status/status-board';
import { Tasks } from './features/tasks/tasks';
import { watchForPrompts } from './features/terminal-prompts/terminal-prompts';
import { Worktrees } from './features/worktrees/worktrees';

export interface SupervisorOptions {
  places: Places;
  /** What the user's login shell starts from. */
  env?: NodeJS.ProcessEnv;
  clock?: Clock;
  /** Looks up the names that commands reach through the proxy. */
  resolver?: Resolver;
}

/** What takes time to get ready, and so is made before the supervisor itself. */
interface Foundation {
  lock: StateLock;
  services: Services;
  sandbox: Sandbox;
  permissions: Permissions;
  machine: Machine;
  loginEnvironment: Environment;
}

function openServices({ places, clock = systemClock }: SupervisorOptions, scope: Scope): Services {
  const alerts = new Alerts();
  const config = scope.own(new WatchedFile(configPath(places), configSchema, alerts));
  watchIneffectiveSettings(config, alerts);
  const database = openStateDatabase(places.state, alerts, clock);
  scope.add(() => database.close());
  return { places, clock, alerts, config, database, bus: new EventBus(), masker: new Masker() };
}

async function openFoundation(options: SupervisorOptions, scope: Scope): Promise<Foundation> {
  preparePlaces(options.places);
  const lock = lockState(options.places.state);
  scope.add(() => lock.release());
  const services = openServices(options, scope);
  const machine = { platform: process.platform, env: options.env ?? process.env };
  const [sandbox, loginEnvironment] = await Promise.all([
    createSandbox(services),
    captureLoginEnvironment(machine.env, options.places.home, services.alerts),
    loadShellParser(),
  ]);
  scope.own(sandbox);
  const permissions = scope.own(await Permissions.create(services, sandbox));
  return { lock, services, sandbox, permissions, machine, loginEnvironment };
}

/** Owns one state folder, and joins the parts that work on it. It knows nothing of Electron. */
export class Supervisor {
  readonly services: Services;
  readonly lock: StateLock;
  readonly machine: Machine;
  readonly sandbox: Sandbox;
  readonly permissions: Permissions;
  readonly sessions: Sessions;
  readonly transcript: Transcript;
  readonly mailbox: Mailbox;
  readonly output: OutputStore;
  readonly ledger: Ledger;
  readonly observer: Observer;
  readonly approvals: Approvals;
  readonly network: Network;
  readonly protectedChanges: ProtectedChanges;
  readonly changes: Changes;
  readonly secrets: Secrets;
  readonly executions: Executions;
  readonly sessionScope: SessionScope;
  readonly ports: Ports;
  readonly rehearsals: Rehearsals;
  readonly retention: Retention;
  readonly evaluators: Evaluators;
  readonly reminders: Reminders;
  readonly presence: Presence;
  readonly arrivals: Arrivals;
  readonly confinedArrivals: ConfinedArrivals;
  readonly clientBoundaries: ClientBoundaries;
  readonly wakeUps: WakeUps;
  readonly agents: Agents;
  readonly status: StatusBoard;
  readonly tasks: Tasks;
  readonly worktrees: Worktrees;
  readonly hosted: HostedAgents;
  /** The sockets and links that reach it. They close once waiting agents have heard their endings. */
  readonly connections = new Scope();
  private readonly recovered: Promise<void>;
  private stopped: Promise<void> | undefined;

  private constructor(
    foundation: Foundation,
    resolver: Resolver | undefined,
    private readonly scope: Scope,
  ) {
    const { services, sandbox, permissions, loginEnvironment } = foundation;
    const { clock, config } = services;
    this.services = services;
    this.lock = foundation.lock;
    this.machine = foundation.machine;
    this.sandbox = sandbox;
    this.permissions = permissions;

    this.sessions = new Sessions(services, loginEnvironment);
    this.transcript = new Transcript(services);
    this.mailbox = new Mailbox(services, this.transcript);
    this.output = new OutputStore(services);
    this.ledger = new Ledger(services, this.transcript, this.mailbox, this.output);
    this.observer = scope.own(new Observer(this.ledger, clock));
    const { sessions, transcript, mailbox, output, ledger, observer } = this;
    const approvals = scope.own(new Approvals({ services, sessions, rules: permissions.rules }));
    this.approvals = approvals;
    keepAlertsInInbox(services.alerts, approvals.items);
    const parts = {
      ...foundation,
      clock,
      sessions,
      transcript,
      mailbox,
      output,
      ledger,
      approvals,
    };
    this.network = scope.own(new Network({ ...parts, resolver }));
    this.protectedChanges = scope.own(new ProtectedChanges(services, approvals.items, sessions));
    const { protectedChanges } = this;
    const turnOf = (id: string): string | undefined => this.agents.turnOf(id)?.id;
    this.changes = scope.own(new Changes({ ...parts, turnOf, protectedChanges }));
    const gateParts = { ...parts, env: this.machine.env, watch: this.protectedChanges };
    const gitGate = scope.own(new GitGate(gateParts, sessions));
    this.secrets = scope.own(new Secrets({ ...parts, network: this.network }));
    permissions.secrets = this.secrets.needs;
    const steps = [
      newPathsStep,
      this.secrets,
      this.network,
      this.changes.step,
      lfsStep(sessions, services.places.home),
      gitGate.beforeSandbox,
      sandboxStep(sandbox, sessions, this.protectedChanges),
      gitGate.afterSandbox,
      pnpmStoreStep(services.places.home),
      new SessionHints(sessions),
      loopbackFactsStep(this.network, (id) => this.executions.allLive(id)),
    ];
    const jobs = new Keepers(services, output);
    const launch = sandbox.launch ?? launchAnew;
    this.executions = new Executions({ ...parts, observer, steps, jobs, launch });
    const engine = { ...parts, executions: this.executions };
    this.sessionScope = new SessionScope(engine);
    this.ports = new Ports(this.network, this.executions);
    const keys = new SessionKeyStore(services.database);
    this.presence = scope.own(new Presence({ ...engine, keys, scope: this.sessionScope }));
    scope.own(new IdleSessions({ ...engine, scope: this.sessionScope }));
    this.arrivals = new Arrivals({ ...engine, keys, presence: this.presence });
    this.confinedArrivals = new ConfinedArrivals({ sessions, keys }, this.arrivals);
    this.clientBoundaries = new ClientBoundaries(
      sessions,
      this.confinedArrivals,
      this.protectedChanges,
    );
    this.wakeUps = new WakeUps(services, mailbox);

    const { sockets } = this.network;
    this.rehearsals = scope.own(new Rehearsals({ ...engine, sockets, inbox: approvals.inbox }));
    this.retention = scope.own(new Retention(services, output, ledger, this.executions));
    this.evaluators = scope.own(new Evaluators(engine));
    this.reminders = scope.own(new Reminders(services, mailbox, ledger));
    this.agents = scope.own(new Agents({ ...engine, boundaries: this.clientBoundaries }));
    this.sessionScope.add(this.agents, this.changes);
    this.agents.observe(this.changes.agentObserver);
    this.retention.cleaner.removedTurnText.on((record) => this.agents.forgetWordsOf(record));
    this.status = scope.own(new StatusBoard(services, this.executions, sandbox, this.wakeUps));
    this.sessionScope.add(this.network, sandbox, permissions, this.evaluators, this.reminders);

    // Tasks follow the executions of their unfinished runs, so those are recovered first.
    this.recovered = this.executions.recover();
    const closeSession = (id: string): Promise<Session> => this.closeSession(id);
    this.tasks = scope.own(new Tasks({ ...engine, closeSession }));
    const recordRemoval = this.changes.recordRemoval.bind(this.changes);
    this.worktrees = new Worktrees({ ...engine, closeSession, recordRemoval });
    const { agents, worktrees } = this;
    this.hosted = new HostedAgents({ ...engine, agents, worktrees, keys, closeSession });
    this.sessionScope.add(this.hosted, worktrees);

    ledger.settling.on(({ session_id }) => sessions.refreshBranches(session_id));
    observer.screenOpened.on((terminal) =>
      watchForPrompts(terminal, { clock, items: approvals.items }),
    );
    // Deferred, so that the card whose answer changed the rules is settled by that answer.
    const rejudge = (): void => queueMicrotask(() => this.executions.rejudge());
    permissions.changed.on(rejudge);
    config.changed.on(rejudge);
    this.secrets.store.changed.on(rejudge);
    config.changed.on(() => services.bus.publish({ type: 'changed', topic: SETTINGS_TOPIC }));
    scope.add(() => this.endWork());
  }

  static async start(options: SupervisorOptions): Promise<Supervisor> {
    const scope = new Scope();
    try {
      const foundation = await openFoundation(options, scope);
      const supervisor = new Supervisor(foundation, options.resolver, scope);
      await supervisor.recovered;
      await supervisor.protectedChanges.settled();
      supervisor.changes.recover();
      return supervisor;
    } catch (error) {
      await scope.dispose();
      throw error;
    }
  }

  snapshot(): Snapshot {
    return {
      sequence: this.services.bus.sequence,
      status: this.status.current,
      sessions: this.sessions.recent(),
      executions: this.executions.allLive().map((live) => live.record),
      cards: this.approvals.inbox.list(),
      items: this.approvals.items.list(),
    };
  }

  closeSession(id: string): Promise<Session> {
    return this.sessionScope.close(id);
  }

  /** The one way to shut down: it ends the work, closes the connections and frees every part. */
  stop(): Promise<void> {
    this.stopped ??= this.scope.dispose();
    return this.stopped;
  }

  private async endWork(): Promise<void> {
    this.tasks.stopScheduling();
    this.clientBoundaries.keepWatchesOpen();
    await this.agents.stopFollowing();
    await Promise.all([this.hosted.dispose(), this.executions.shutDown()]);
    // Waiting agents hear how their commands ended before the sockets close.
    await nextTurn();
    await this.connections.dispose();
  }
}
