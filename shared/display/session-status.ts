import type { Card } from '../approval';
import type { Execution } from '../execution';
import type { InboxItem } from '../inbox';
import { isCard } from '../inbox';
import type { Replica } from '../replica';
import type { Session } from '../session';
import { titleOf } from '../transcript/status';
import { firstLine } from './first-line';
import { byUrgency, summarizeEntry } from './inbox-entries';

export type Presence =
  'waiting' | 'paused' | 'running' | 'watching' | 'finished' | 'idle' | 'away' | 'closed';

/** What a session is doing, for the sidebar and the Overview. Its fields compare by identity. */
export interface SessionStatus {
  presence: Presence;
  /** The state in a word or two. */
  words: string;
  /** What it asks, runs or last said. It may be an agent's own text. */
  subject?: string;
  subjectIsCode?: boolean;
  /** When that began, where its age is worth showing. */
  since?: number;
  /** The execution that `subject` names. */
  executionId?: string;
  /** The cards and items that block it. */
  waiting: number;
}

function askingStatus(entry: Card | InboxItem): Omit<SessionStatus, 'waiting'> {
  const subject = firstLine(summarizeEntry(entry).subject);
  if (isCard(entry))
    return { presence: 'waiting', words: 'waiting for you', subject, subjectIsCode: true };
  return { presence: 'waiting', words: 'asks you', subject };
}

function workStatus(session: Session, live: Execution[]): Omit<SessionStatus, 'waiting'> {
  const started = live.filter(({ started_at }) => started_at !== undefined);
  const commands = started.filter(({ kind }) => kind !== 'monitor');
  // A server in the background says less of an agent than what it does now.
  const command =
    commands.findLast(({ yielded }) => !yielded) ?? (session.doing ? undefined : commands.at(-1));
  const hasFinished = session.agent_state === 'finished' && session.closed_at === undefined;
  const since = session.last_active_at;
  if (hasFinished) {
    return {
      presence: 'finished',
      words: 'finished',
      subject: firstLine(session.last_message ?? ''),
      since,
    };
  }
  if (command) {
    const subject = firstLine(command.command);
    const { started_at, execution_id: executionId } = command;
    return {
      presence: 'running',
      words: 'running',
      subject,
      subjectIsCode: true,
      since: started_at,
      executionId,
    };
  }
  if (session.agent_state === 'working')
    return { presence: 'running', words: 'working', subject: session.doing };
  const monitor = started.at(-1);
  if (monitor)
    return { presence: 'watching', words: 'watching', subject: firstLine(titleOf(monitor)) };
  if (session.closed_at !== undefined) return { presence: 'closed', words: 'closed' };
  if (session.hosting?.state === 'stopped') return { presence: 'away', words: 'stopped' };
  return session.connected
    ? { presence: 'idle', words: 'idle', since }
    : { presence: 'away', words: 'not attached' };
}

/** The cards and items that block a session's agent, the most urgent first. */
export function blockingEntriesOf(sessionId: string, replica: Replica): (Card | InboxItem)[] {
  return [...replica.cards.values(), ...replica.items.values()]
    .filter((entry) => entry.session_id === sessionId && summarizeEntry(entry).blocks)
    .sort(byUrgency);
}

/** What most needs the operator comes first. */
export function statusOfSession(session: Session, replica: Replica): SessionStatus {
  const blocking = blockingEntriesOf(session.id, replica);
  const live = [...replica.live.values()].filter(({ session_id }) => session_id === session.id);
  const queued = live.filter(({ state }) => state === 'queued').length;
  const waiting = blocking.length;
  if (blocking[0]) return { ...askingStatus(blocking[0]), waiting };
  if (session.agent_state === 'asking') return { presence: 'waiting', words: 'asks you', waiting };
  const isPaused = (session.paused || replica.status.paused) && session.closed_at === undefined;
  const status = workStatus(session, live);
  const inQueue = queued > 0 ? `, ${queued} queued` : '';
  if (!isPaused) return { ...status, words: status.words + inQueue, waiting };
  // A pause holds back only new commands.
  const subject = status.executionId && `still running ${status.subject}`;
  return { presence: 'paused', words: `paused${inQueue}`, subject, waiting };
}
