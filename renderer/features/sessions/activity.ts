import type { Card } from '@shared/approval';
import type { Execution } from '@shared/execution';
import type { Session } from '@shared/session';

export type Presence = 'waiting' | 'paused' | 'running' | 'watching' | 'idle' | 'away' | 'closed';

export interface Activity {
  presence: Presence;
  cards: number;
  /** Commands and monitors whose processes are alive. */
  running: number;
}

/** What a session is doing. What most needs the operator comes first. */
export function activityOf(
  session: Session,
  cards: Iterable<Card>,
  live: Iterable<Execution>,
): Activity {
  const waiting = [...cards].filter((card) => card.session_id === session.id).length;
  const running = [...live].filter(
    (execution) => execution.session_id === session.id && execution.started_at !== undefined,
  );
  return {
    presence: presenceOf(session, waiting, running),
    cards: waiting,
    running: running.length,
  };
}

function presenceOf(session: Session, cards: number, running: Execution[]): Presence {
  if (cards > 0) return 'waiting';
  if (session.paused) return 'paused';
  if (running.some(({ kind }) => kind !== 'monitor')) return 'running';
  if (running.length > 0) return 'watching';
  if (session.closed_at !== undefined) return 'closed';
  return session.connected ? 'idle' : 'away';
}

/** Open sessions by age, so that none moves as it works, and then the closed, newest first. */
export function inSidebarOrder(sessions: Iterable<Session>): Session[] {
  const all = [...sessions].sort((a, b) => a.created_at - b.created_at);
  const closed = all.filter((session) => session.closed_at !== undefined).reverse();
  return [...all.filter((session) => session.closed_at === undefined), ...closed];
}
