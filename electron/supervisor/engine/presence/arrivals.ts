import { RULES_TOPIC } from '@shared/api/permissions';
import type { ClientGuards } from '@shared/client-guards';
import type { Session } from '@shared/session';
import type { SessionKeyStore } from '../../base/history/session-key-store';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import type { Environment } from '../sessions/environment';
import { realWorkspace, type Sessions } from '../sessions/sessions';
import type { Transcript } from '../sessions/transcript';
import type { Presence } from './presence';
import { guardsAfterArrival } from './session-guards';

/** What a new connection knows about where it belongs. */
export interface Arrival {
  sessionId?: string;
  workspace: string;
  /** Names a client's conversation, or a folder for the command line. */
  resumeKey?: string;
  /** Names the `watchdeck launch` that the connection comes from. */
  launchKey?: string;
  /** Another conversation is at work, and calls do not say whose they are, so the two share. */
  sharesSession?: boolean;
  environment?: Environment;
  guards?: ClientGuards;
  isClient: boolean;
}

export interface ArrivalParts {
  services: Services;
  sessions: Sessions;
  presence: Presence;
  keys: SessionKeyStore;
  transcript: Transcript;
}

/**
 * Finds each new connection its session. A launch opens one before anybody knows which conversation
 * the client will hold, so it moves on when that turns out to be a resumed or a further one.
 */
export class Arrivals {
  /** The launch with this key is in another session now. */
  readonly launchMoved = new Emitter<string>();

  constructor(private readonly parts: ArrivalParts) {}

  admit(arrival: Arrival): Session {
    const { sessions, keys, services } = this.parts;
    const { sessionId, resumeKey, launchKey, environment } = arrival;
    const launchedId = launchKey && keys.sessionIdOf(launchKey);
    // Where the operator has closed it, this refuses: nothing of that launch starts afresh.
    const launched = launchedId ? sessions.getOpen(launchedId) : undefined;
    const session =
      sessionId === undefined ? this.choose(arrival, launched) : sessions.getOpen(sessionId);
    if (arrival.guards !== undefined) this.addGuards(session, [arrival.guards]);
    // The command line's folder key is no reason to change a session that it names by id.
    if (sessionId !== undefined && launchKey === undefined) return sessions.get(session.id);

    services.database.transaction(() => {
      if (launchKey !== undefined) keys.set(launchKey, session.id);
      if (resumeKey !== undefined) keys.set(resumeKey, session.id);
    });
    if (environment !== undefined) sessions.setEnvironment(session.id, environment);
    if (launchKey !== undefined && launched !== undefined && launched.id !== session.id) {
      this.moveLaunch(launchKey, launched, session);
    }
    return sessions.get(session.id);
  }

  private choose(arrival: Arrival, launched: Session | undefined): Session {
    const { sessions, transcript } = this.parts;
    const { workspace, resumeKey, isClient } = arrival;
    const earlier = this.resumed(resumeKey);
    if (launched !== undefined) {
      if (resumeKey === undefined || earlier?.id === launched.id) return launched;
      if (arrival.sharesSession && transcript.hasCalls(launched.id)) return launched;
    }
    // A conversation that goes on in another folder must not keep the old folder's boundary.
    const isHere = (session: Session): boolean => session.workspace === realWorkspace(workspace);
    if (earlier !== undefined && isHere(earlier)) return earlier;
    if (launched !== undefined && isHere(launched) && !transcript.hasCalls(launched.id))
      return launched;
    const created = sessions.create({ workspace, automatic: isClient || undefined });
    return launched === undefined ? created : this.copySettings(launched, created);
  }

  private resumed(resumeKey: string | undefined): Session | undefined {
    const id = resumeKey && this.parts.keys.sessionIdOf(resumeKey);
    const session = id ? this.parts.sessions.get(id) : undefined;
    return session?.closed_at === undefined ? session : undefined;
  }

  private moveLaunch(launchKey: string, from: Session, to: Session): void {
    const { sessions, presence, transcript } = this.parts;
    sessions.copyEnvironment(from.id, to.id);
    if (from.guards !== undefined) this.addGuards(to, from.guards);
    // The operator took the waiting session for this conversation's, and may have set it up.
    if (!transcript.hasCalls(from.id)) this.copySettings(from, to);
    this.launchMoved.emit(launchKey);
    presence.discardIfBlank(from.id);
  }

  private addGuards(session: Session, arriving: ClientGuards[]): void {
    const { sessions, services } = this.parts;
    sessions.update(session.id, { guards: guardsAfterArrival(session, arriving) });
    services.bus.publish({ type: 'changed', topic: RULES_TOPIC });
  }

  /** Only what the operator chose, and no default. */
  private copySettings(from: Session, to: Session): Session {
    const { mode, tier, tier_pinned, paused } = from;
    return this.parts.sessions.update(to.id, {
      ...(mode !== this.parts.services.config.current.mode && { mode }),
      ...(tier_pinned && { tier, tier_pinned }),
      ...(paused && { paused }),
    });
  }
}
