import type { OperatorEvent } from '@shared/api/events';
import type { OutputOf } from '@shared/api/operator-api';
import type { Execution } from '@shared/execution';
import { executionIdOf } from '@shared/transcript/project';
import type { TranscriptEvent } from '@shared/transcript-event';
import type { Selection } from './navigation';

type Page = OutputOf<'sessions.transcript'>;

/** The newest part of one transcript, with the executions that it names. */
export interface TranscriptWindow {
  events: readonly TranscriptEvent[];
  executions: ReadonlyMap<string, Execution>;
  hasOlder: boolean;
}

export const EMPTY_WINDOW: TranscriptWindow = {
  events: [],
  executions: new Map(),
  hasOlder: false,
};

/** Records already held win, since events have kept them up to date. */
export function withOlderPage(held: TranscriptWindow, page: Page): TranscriptWindow {
  const paged = page.executions.map((execution) => [execution.execution_id, execution] as const);
  return {
    events: [...page.events, ...held.events],
    executions: new Map([...paged, ...held.executions]),
    hasOlder: page.has_older,
  };
}

export function concerns({ sessionId, owner }: Selection, update: OperatorEvent): boolean {
  if (update.type !== 'transcript' && update.type !== 'execution') return false;
  const subject = update.type === 'transcript' ? update.event : update.execution;
  return subject.session_id === sessionId && (owner === undefined || subject.owner === owner);
}

/** Takes in events that concern it, and gives the same window back where none is news. */
export function withLiveEvents(
  held: TranscriptWindow,
  incoming: readonly OperatorEvent[],
): TranscriptWindow {
  const lastId = held.events.at(-1)?.id ?? Number.NEGATIVE_INFINITY;
  const events: TranscriptEvent[] = [];
  let executions: Map<string, Execution> | undefined;
  for (const update of incoming) {
    if (update.type === 'transcript' && update.event.id > lastId) {
      events.push(update.event);
    } else if (update.type === 'execution') {
      executions ??= new Map(held.executions);
      executions.set(update.execution.execution_id, update.execution);
    }
  }
  if (events.length === 0 && executions === undefined) return held;
  return {
    events: events.length === 0 ? held.events : [...held.events, ...events],
    executions: executions ?? held.executions,
    hasOlder: held.hasOlder,
  };
}

/** Lets go of all but the newest `count` events. They can be paged in again. */
export function withNewest(held: TranscriptWindow, count: number): TranscriptWindow {
  if (held.events.length <= count) return held;
  const events = held.events.slice(-count);
  const named = new Set(events.map(executionIdOf));
  const executions = [...held.executions].filter(
    ([id, execution]) => named.has(id) || execution.state !== 'finished',
  );
  return { events, executions: new Map(executions), hasOlder: true };
}
