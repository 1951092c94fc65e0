import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { Card } from '@shared/approval';
import { byUrgency } from '@shared/display/inbox-entries';
import type { InboxItem } from '@shared/inbox';
import { titleOfSession } from '@shared/session';
import type { HostConnection } from '../gateway/remote/host-connection';

/** A card, or another item of the inbox. */
export interface WaitingCard {
  host: string;
  /** Absent where it is about no session. */
  sessionName: string | undefined;
  card: Card | InboxItem;
}

/** What the desktop shows of all hosts outside the window. */
export interface Overview {
  /** The most urgent first. A stale host's cards stay, as its agents still wait. */
  waiting: WaitingCard[];
  running: number;
  paused: boolean;
  /** Only work on this machine keeps this machine awake. */
  keepAwake: boolean;
}

export function overviewOf(connections: Pick<HostConnection, 'host' | 'replica'>[]): Overview {
  const overview: Overview = { waiting: [], running: 0, paused: false, keepAwake: false };
  for (const { host, replica } of connections) {
    if (replica === undefined) continue;
    for (const card of [...replica.cards.values(), ...replica.items.values()]) {
      const session = replica.sessions.get(card.session_id ?? '');
      const sessionName = session ? titleOfSession(session) : card.session_id;
      overview.waiting.push({ host: host.name, sessionName, card });
    }
    if (host.state !== 'connected') continue;
    for (const { state } of replica.live.values()) {
      if (state === 'running' || state === 'stopping') overview.running += 1;
    }
    overview.paused ||= replica.status.paused;
    if (host.name === LOCAL_HOST) overview.keepAwake = replica.status.keep_awake;
  }
  overview.waiting.sort((a, b) => byUrgency(a.card, b.card));
  return overview;
}

export function describeOverview({ waiting, running, paused }: Overview): string {
  const parts = [
    waiting.length > 0 && `${waiting.length} waiting for you`,
    running > 0 && `${running} running`,
    paused && 'paused',
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing is running';
}
