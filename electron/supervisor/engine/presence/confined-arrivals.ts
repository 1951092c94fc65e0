import type { ConfinedLaunch } from '@shared/api/confined-client';
import { isWiderTier, modeSchema } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import { runsDirect, type Session } from '@shared/session';
import type { Arrival, ArrivalParts, Arrivals } from './arrivals';

function allowsMore(session: Session, than: Session): boolean {
  const rankOf = ({ mode }: Session): number => modeSchema.options.indexOf(mode);
  const isWider = isWiderTier(session.tier, than.tier) || rankOf(session) > rankOf(than);
  return isWider || (runsDirect(session) && !runsDirect(than)) || (than.paused && !session.paused);
}

/**
 * Finds a confined client's connection its session. The client is not trusted, so the workspace,
 * the environment and the guards are its launch's, whatever it says.
 */
export class ConfinedArrivals {
  constructor(
    private readonly parts: Pick<ArrivalParts, 'sessions' | 'keys'>,
    private readonly arrivals: Arrivals,
  ) {}

  admit(launch: ConfinedLaunch, claimed: Arrival): Session {
    const launchKey = `launch:${launch.launch}`;
    const launchedId = this.parts.keys.sessionIdOf(launchKey);
    if (launchedId === undefined) {
      const message = "This client's launch has no session. Start the client again.";
      throw new WatchdeckError('unknown_session', message);
    }
    this.noteVisit(launch, launchedId);
    const sessionId = claimed.sessionId ?? launch.session_id;
    if (sessionId !== undefined && !this.hasVisited(launch.launch, sessionId)) {
      const message = `A confined client can use only its own sessions, and ${sessionId} is not one of them.`;
      throw new WatchdeckError('foreign_session', message);
    }
    const launched = this.parts.sessions.get(launchedId);
    // A connection that returns to its session by id alone does not draw the launch back there.
    const isReturning = sessionId !== undefined && claimed.launchKey === undefined;
    const session = this.arrivals.admit({
      sessionId,
      workspace: launched.workspace,
      launchKey: isReturning ? undefined : launchKey,
      resumeKey: this.usableKey(launch, launched, claimed.resumeKey),
      sharesSession: claimed.sharesSession,
      isClient: true,
    });
    this.noteVisit(launch, session.id);
    return session;
  }

  hasVisited(launchId: string, sessionId: string): boolean {
    return this.parts.keys.sessionIdOf(`launch:${launchId}:${sessionId}`) !== undefined;
  }

  /** Stored, as the client comes back to each of its sessions after a restart. */
  private noteVisit({ launch }: ConfinedLaunch, sessionId: string): void {
    if (this.hasVisited(launch, sessionId)) return;
    this.parts.keys.set(`launch:${launch}:${sessionId}`, sessionId);
  }

  /** The client can read the id of every conversation, so resuming one must gain it nothing. */
  private usableKey(
    launch: ConfinedLaunch,
    launched: Session,
    resumeKey: string | undefined,
  ): string | undefined {
    if (!resumeKey?.startsWith(`${launch.client}:`)) return undefined;
    const earlierId = this.parts.keys.sessionIdOf(resumeKey);
    if (earlierId === undefined || this.hasVisited(launch.launch, earlierId)) return resumeKey;
    const earlier = this.parts.sessions.get(earlierId);
    if (earlier.closed_at !== undefined) return resumeKey;
    const isFree = earlier.workspace === launched.workspace && !earlier.connected;
    return isFree && !allowsMore(earlier, launched) ? resumeKey : undefined;
  }
}
