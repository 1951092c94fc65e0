import type { Snapshot } from '@shared/api/events';
import type { OutputOf, ParsedInputOf } from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { ROOT_OWNER, type Session } from '@shared/session';
import { configPath } from '../base/config/config-path';
import { generalSettings, writeSetting } from '../base/config/general-settings';
import { freeBytes } from '../base/runtime/disk-space';
import { CacheCleaner } from '../engine/sandbox/caches/cache-cleaner';
import { appliedSettings } from '../features/jobs/applied-settings';
import type { Supervisor } from '../supervisor';
import { ExecutionOperations } from './execution-operations';
import { HistoryQueries } from './history-queries';
import { InboxOperations } from './inbox-operations';
import type { Part } from './part';

/**
 * All that the operator's handlers can do. A part appears with the members that are safe to call
 * alone. A change that other parts must follow is a method here, which does every step.
 */
export class OperatorFace {
  readonly executions: ExecutionOperations;
  readonly history: HistoryQueries;
  readonly sessions: Part<
    'sessions',
    'all' | 'get' | 'getOpen' | 'recent' | 'create' | 'draft' | 'environment'
  >;
  readonly inbox: InboxOperations;
  readonly permissions: Part<'permissions', 'rules' | 'explain'>;
  readonly network: Part<'network', 'hostCards' | 'hasProxy'>;
  readonly hosted: Part<'hosted', 'installedClients' | 'start' | 'resume' | 'get' | 'terminalOf'>;
  readonly worktrees: Part<'worktrees', 'list' | 'inspect' | 'remove'>;
  readonly secrets: Pick<Supervisor['secrets']['store'], 'list' | 'add' | 'remove'>;
  readonly ports: Part<'ports', 'list' | 'publish' | 'close'>;
  readonly changes: Part<'changes', 'review' | 'upkeep'>;
  readonly rehearsals: Part<'rehearsals', 'run' | 'stateOf'>;
  readonly tasks: Part<
    'tasks',
    'file' | 'list' | 'add' | 'update' | 'remove' | 'run' | 'runs' | 'tierOf'
  >;
  readonly searches: Pick<Supervisor['retention']['searches'], 'start' | 'next' | 'cancel'>;
  readonly cleaner: Pick<Supervisor['retention']['cleaner'], 'clean'>;
  readonly cacheCleaner: CacheCleaner;

  constructor(private readonly supervisor: Supervisor) {
    this.executions = new ExecutionOperations(supervisor);
    this.history = new HistoryQueries(supervisor);
    this.sessions = supervisor.sessions;
    this.inbox = new InboxOperations(supervisor.approvals);
    this.permissions = supervisor.permissions;
    this.network = supervisor.network;
    this.hosted = supervisor.hosted;
    this.worktrees = supervisor.worktrees;
    this.secrets = supervisor.secrets.store;
    this.ports = supervisor.ports;
    this.changes = supervisor.changes;
    this.rehearsals = supervisor.rehearsals;
    this.tasks = supervisor.tasks;
    this.searches = supervisor.retention.searches;
    this.cleaner = supervisor.retention.cleaner;
    this.cacheCleaner = new CacheCleaner(
      supervisor.services.places,
      supervisor.sandbox.caches,
      () => this.sessions.all().map(({ workspace }) => workspace),
    );
  }

  snapshot(): Snapshot {
    return this.supervisor.snapshot();
  }

  /** A new mode or tier applies at once to the session's waiting work. */
  updateSession({
    session_id,
    unpin_tier,
    ...settings
  }: ParsedInputOf<'sessions.update'>): OutputOf<'sessions.update'> {
    const { sessions, executions } = this.supervisor;
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    const pin = unpin_tier
      ? { tier: sessions.defaultTier(sessions.get(session_id).workspace), tier_pinned: false }
      : settings.tier && { tier_pinned: true };
    // The name takes the title's place, which a first prompt then leaves alone.
    const title = settings.name === undefined ? {} : { title: settings.name };
    const session = sessions.update(session_id, { ...Object.fromEntries(given), ...pin, ...title });
    if (settings.mode === undefined && pin === undefined) {
      return { session, older_authority: [] };
    }
    const older_authority = executions.withOlderAuthority(session_id);
    executions.rejudge(session_id);
    return { session, older_authority };
  }

  closeSession(id: string): Promise<Session> {
    return this.supervisor.closeSession(id);
  }

  reply(sessionId: string, text: string): Promise<void> {
    return this.supervisor.agents.messages.send(sessionId, text);
  }

  sendMessage({
    session_id,
    owner = ROOT_OWNER,
    text,
    key,
  }: ParsedInputOf<'sessions.send'>): OutputOf<'sessions.send'> {
    const { owners } = this.sessions.getOpen(session_id);
    if (!owners.includes(owner)) {
      const message = `Session ${session_id} has no agent ${owner}. Its agents are ${owners.join(', ')}.`;
      throw new WatchdeckError('unknown_owner', message);
    }
    const to = { sessionId: session_id, owner };
    const id = this.supervisor.mailbox.post(to, { kind: 'message', text, wakes: true }, key);
    return { status: id === undefined ? 'duplicate' : 'sent' };
  }

  /** Pauses one session, or all of them. Resuming all includes those that were paused singly. */
  setPaused(paused: boolean, sessionId: string | undefined): void {
    const { sessions, executions } = this.supervisor;
    if (sessionId === undefined) {
      const held = paused ? [] : sessions.recent().filter((session) => session.paused);
      for (const { id } of held) sessions.update(id, { paused: false });
      executions.setPaused(paused);
    } else {
      sessions.update(sessionId, { paused });
      executions.startQueued(sessionId);
    }
  }

  /** Waiting work is judged again by what the sandbox can do now. */
  async probeSandbox(): Promise<OutputOf<'system.probe'>> {
    const { sandbox, status, executions } = this.supervisor;
    const health = await sandbox.probe();
    status.refresh();
    executions.rejudge();
    return health;
  }

  dismissAlert(id: string): void {
    this.supervisor.services.alerts.clear(id);
  }

  generalSettings(): OutputOf<'settings.general'> {
    const { places, config } = this.supervisor.services;
    return {
      config_path: configPath(places),
      settings: generalSettings(config),
      problem: config.problem,
    };
  }

  changeSetting({ key, value }: ParsedInputOf<'settings.set'>): void {
    writeSetting(configPath(this.supervisor.services.places), key, value);
  }

  shellSettings(): OutputOf<'settings.shell'> {
    const { services, machine } = this.supervisor;
    const settings = appliedSettings(services.config, machine);
    return { config_path: configPath(services.places), settings };
  }

  storageUsage(): OutputOf<'storage.usage'> {
    const { config, database, places } = this.supervisor.services;
    return {
      output_bytes: this.supervisor.output.meter.usedBytes,
      quota_bytes: config.current.output_quota_bytes,
      database_bytes: database.sizeBytes(),
      free_bytes: freeBytes(places.state),
      retention_days: config.current.retention_days,
    };
  }
}
