import { statSync } from 'node:fs';
import { basename, isAbsolute, relative } from 'node:path';
import type { Mode, Tier } from '@shared/boundary';
import { messageOf, WatchdeckError } from '@shared/errors';
import { ROOT_OWNER, type Session } from '@shared/session';
import { EnvironmentStore } from '../../base/history/environment-store';
import { SessionStore } from '../../base/history/session-store';
import type { Caller } from '../../base/runtime/caller';
import { unusedId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';
import { mainFolderOf } from '../sandbox/git-repository';
import { realPathOf } from '../sandbox/real-path';
import { type Environment, withholdSecrets } from './environment';
import { gitBranch } from './git-branch';

const ID_LENGTH = 6;
/** "Idle for 12 minutes" needs no finer clock, and each tick is a write and a redraw. */
const ACTIVITY_RESOLUTION_MS = 5000;

export interface NewSession extends Pick<Session, 'workspace' | 'task' | 'demo' | 'automatic'> {
  name?: string;
  mode?: Mode;
  /** A tier that is given is pinned. */
  tier?: Tier;
}

export function realWorkspace(path: string): string {
  try {
    if (!isAbsolute(path)) throw new Error('it is not an absolute path');
    if (!statSync(path).isDirectory()) throw new Error('it is not a folder');
    return realPathOf(path);
  } catch (error) {
    const message = `${path} cannot be a workspace: ${messageOf(error)}. Name a folder that exists.`;
    throw new WatchdeckError('invalid_workspace', message);
  }
}

export function holdsHome(workspace: string, home: string): boolean {
  return !relative(workspace, realPathOf(home)).startsWith('..');
}

/** The sessions, their settings and their environments. */
export class Sessions {
  private readonly store: SessionStore;
  private readonly storedEnvironments: EnvironmentStore;
  private readonly openSessions = new Map<string, Session>();
  private readonly environments = new Map<string, Environment>();
  /** With the withheld variables. These stay in memory. */
  private readonly wholeEnvironments = new Map<string, Environment>();

  constructor(
    private readonly services: Services,
    private readonly loginEnvironment: Environment,
  ) {
    this.store = new SessionStore(services.database);
    this.storedEnvironments = new EnvironmentStore(services.database, services.places.state);
    for (const session of this.store.open()) this.openSessions.set(session.id, session);
    services.config.changed.on(() => this.environments.clear());
  }

  /** The session that `create` would open. */
  draft(options: NewSession): Session {
    const { config, clock } = this.services;
    const workspace = realWorkspace(options.workspace);
    return {
      id: unusedId(ID_LENGTH, (id) => this.store.find(id) !== undefined),
      name: options.name ?? (basename(workspace) || workspace),
      workspace,
      mode: options.mode ?? config.current.mode,
      tier: options.tier ?? this.defaultTier(workspace),
      tier_pinned: options.tier !== undefined,
      paused: false,
      archived: false,
      created_at: clock.now(),
      last_active_at: clock.now(),
      owners: [ROOT_OWNER],
      connected: false,
      branch: gitBranch(workspace),
      repository: mainFolderOf(workspace),
      withheld: withholdSecrets(this.loginEnvironment, config.current.secret_names).withheld,
      task: options.task,
      demo: options.demo,
      automatic: options.automatic,
    };
  }

  create(options: NewSession): Session {
    const { bus } = this.services;
    const session = this.draft(options);
    this.store.insert(session);
    this.openSessions.set(session.id, session);
    bus.publish({ type: 'session', session });
    return session;
  }

  get(id: string): Session {
    const session = this.openSessions.get(id) ?? this.store.find(id);
    if (session !== undefined) return session;
    const message = `There is no session ${id}. "watchdeck session list" shows them.`;
    throw new WatchdeckError('unknown_session', message);
  }

  getOpen(id: string): Session {
    const session = this.get(id);
    if (session.closed_at === undefined) return session;
    const message = `Session ${id} is closed and runs nothing more. Ask the operator for a new one.`;
    throw new WatchdeckError('session_closed', message);
  }

  isOpen(id: string): boolean {
    return this.openSessions.has(id);
  }

  all(): Session[] {
    return this.store.all().map((stored) => this.openSessions.get(stored.id) ?? stored);
  }

  /** The open ones, and those closed lately. */
  recent(): Session[] {
    return [...this.openSessions.values(), ...this.store.recentlyClosed()];
  }

  update(id: string, changes: Partial<Session>): Session {
    const session = { ...this.get(id), ...changes };
    this.store.update(session);
    if (session.closed_at === undefined) this.openSessions.set(id, session);
    else this.openSessions.delete(id);
    this.services.bus.publish({ type: 'session', session });
    return session;
  }

  markClosed(id: string): Session {
    this.storedEnvironments.set(id, undefined);
    this.environments.delete(id);
    this.wholeEnvironments.delete(id);
    return this.update(id, { closed_at: this.get(id).closed_at ?? this.services.clock.now() });
  }

  /** Only for a session in which nothing has happened. */
  remove(id: string): void {
    this.store.remove(id);
    this.openSessions.delete(id);
    this.environments.delete(id);
    this.wholeEnvironments.delete(id);
    this.services.bus.publish({ type: 'session_removed', id });
  }

  /** Notes that an agent is at work, which also brings an archived session back. */
  touch({ sessionId, owner }: Caller): void {
    const session = this.getOpen(sessionId);
    const now = this.services.clock.now();
    const isKnown = session.owners.includes(owner);
    const isRecent = now - session.last_active_at < ACTIVITY_RESOLUTION_MS;
    const branch = gitBranch(session.workspace);
    if (isKnown && isRecent && !session.archived && branch === session.branch) return;
    const changes = {
      last_active_at: now,
      archived: false,
      branch,
      owners: isKnown ? session.owners : [...session.owners, owner],
    };
    this.services.database.attempt(() => this.update(sessionId, changes));
  }

  /** A command may have switched the branch, for every session in its workspace. */
  refreshBranches(sessionId: string): void {
    const { workspace } = this.get(sessionId);
    const branch = gitBranch(workspace);
    for (const session of this.openSessions.values()) {
      if (session.workspace !== workspace || session.branch === branch) continue;
      this.services.database.attempt(() => this.update(session.id, { branch }));
    }
  }

  /** The tier of a session in this workspace for which none was chosen. */
  defaultTier(workspace: string): Tier {
    const { config, places } = this.services;
    return holdsHome(workspace, places.home) ? 'read-only' : config.current.tier;
  }

  /** Gives a session a terminal's environment. Secrets are dropped before anything is stored. */
  setEnvironment(id: string, source: Environment): void {
    const { kept, withheld } = withholdSecrets(source, this.services.config.current.secret_names);
    this.storedEnvironments.set(id, kept);
    this.environments.set(id, kept);
    this.wholeEnvironments.set(id, source);
    this.update(id, { withheld });
  }

  copyEnvironment(fromId: string, toId: string): void {
    this.storedEnvironments.set(toId, this.storedEnvironments.get(fromId));
    this.environments.delete(toId);
    this.wholeEnvironments.set(toId, this.wholeEnvironment(fromId));
    this.update(toId, { withheld: this.get(fromId).withheld });
  }

  /** Also what commands do not get. After a restart, the login shell's values stand in for those. */
  wholeEnvironment(id: string): Environment {
    let whole = this.wholeEnvironments.get(id);
    if (whole === undefined) {
      const { withheld } = this.get(id);
      const values = Object.entries(this.loginEnvironment).filter(([name]) =>
        withheld.includes(name),
      );
      whole = { ...this.environment(id), ...Object.fromEntries(values) };
      this.wholeEnvironments.set(id, whole);
    }
    return whole;
  }

  environment(id: string): Environment {
    let environment = this.environments.get(id);
    if (environment === undefined) {
      const source = this.storedEnvironments.get(id) ?? this.loginEnvironment;
      environment = withholdSecrets(source, this.services.config.current.secret_names).kept;
      this.environments.set(id, environment);
    }
    return environment;
  }
}
