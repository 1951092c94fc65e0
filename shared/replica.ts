import type { EventBatch, OperatorEvent, Snapshot, Status } from './api/events';
import type { Card } from './approval';
import type { Execution } from './execution';
import type { InboxItem } from './inbox';
import { isClosedTaskRun, type Session } from './session';

/** A task can close a session every minute, in a window that stays open for weeks. */
const MAX_CLOSED_TASK_RUNS = 200;

/**
 * A copy of one supervisor's state: a snapshot, kept current by the events that follow it.
 * Each part keeps its identity until it changes.
 */
export interface Replica {
  /** Grows with each snapshot. Whatever was fetched under an older one may be out of date. */
  epoch: number;
  status: Status;
  sessions: ReadonlyMap<string, Session>;
  /** Executions that have not finished. */
  live: ReadonlyMap<string, Execution>;
  cards: ReadonlyMap<string, Card>;
  items: ReadonlyMap<string, InboxItem>;
}

export function replicaOf(snapshot: Snapshot, epoch: number): Replica {
  return {
    epoch,
    status: snapshot.status,
    sessions: new Map(snapshot.sessions.map((session) => [session.id, session])),
    live: new Map(snapshot.executions.map((execution) => [execution.execution_id, execution])),
    cards: new Map(snapshot.cards.map((card) => [card.id, card])),
    items: new Map(snapshot.items?.map((item) => [item.id, item])),
  };
}

/** Copies the map once for all changes, and not at all for none. An undefined value removes. */
function withChanges<Value>(
  map: ReadonlyMap<string, Value>,
  changes: Map<string, Value | undefined>,
): ReadonlyMap<string, Value> {
  if ([...changes].every(([key, value]) => map.get(key) === value)) return map;
  const changed = new Map(map);
  for (const [key, value] of changes) {
    if (value === undefined) changed.delete(key);
    else changed.set(key, value);
  }
  return changed;
}

function withoutOldTaskRuns(sessions: Replica['sessions']): Replica['sessions'] {
  if (sessions.size <= MAX_CLOSED_TASK_RUNS) return sessions;
  const old = [...sessions.values()]
    .filter(isClosedTaskRun)
    .sort((one, other) => other.created_at - one.created_at)
    .slice(MAX_CLOSED_TASK_RUNS);
  return withChanges(sessions, new Map(old.map(({ id }) => [id, undefined])));
}

/** The events of a batch that follow number `sequence`. Undefined where some were missed. */
export function eventsAfter(sequence: number, batch: EventBatch): OperatorEvent[] | undefined {
  return batch.first > sequence + 1 ? undefined : batch.events.slice(sequence + 1 - batch.first);
}

export function applyEvents(state: Replica, events: readonly OperatorEvent[]): Replica {
  let { status } = state;
  const sessionChanges = new Map<string, Session | undefined>();
  const liveChanges = new Map<string, Execution | undefined>();
  const cardChanges = new Map<string, Card | undefined>();
  const itemChanges = new Map<string, InboxItem | undefined>();
  for (const event of events) {
    if (event.type === 'status') status = event.status;
    else if (event.type === 'session') sessionChanges.set(event.session.id, event.session);
    else if (event.type === 'session_removed') sessionChanges.set(event.id, undefined);
    else if (event.type === 'card') cardChanges.set(event.card.id, event.card);
    else if (event.type === 'card_closed') cardChanges.set(event.id, undefined);
    else if (event.type === 'item') itemChanges.set(event.item.id, event.item);
    else if (event.type === 'item_closed') itemChanges.set(event.id, undefined);
    else if (event.type === 'execution') {
      const { execution } = event;
      liveChanges.set(
        execution.execution_id,
        execution.state === 'finished' ? undefined : execution,
      );
    }
  }
  let sessions = withChanges(state.sessions, sessionChanges);
  if (sessions.size > state.sessions.size) sessions = withoutOldTaskRuns(sessions);
  const live = withChanges(state.live, liveChanges);
  const cards = withChanges(state.cards, cardChanges);
  const items = withChanges(state.items, itemChanges);
  const unchanged =
    status === state.status &&
    sessions === state.sessions &&
    live === state.live &&
    cards === state.cards &&
    items === state.items;
  return unchanged ? state : { epoch: state.epoch, status, sessions, live, cards, items };
}
