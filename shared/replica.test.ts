import { expect, it } from 'vitest';
import { applyEvents, eventsAfter, replicaOf } from './replica';
import { aCard, anExecution } from './testing/records';

const empty = replicaOf({ sessions: [], executions: [], cards: [] } as any, 1);

it('holds an execution only until it has finished', () => {
  const running = applyEvents(empty, [
    { type: 'execution', execution: anExecution({ state: 'running' }) },
  ]);
  expect([...running.live.keys()]).toEqual(['x1']);
  expect(applyEvents(running, [{ type: 'execution', execution: anExecution() }]).live.size).toBe(0);
});

it('changes nothing for output, or for a card that opened and closed in one batch', () => {
  const state = applyEvents(empty, [
    { type: 'progress', execution_id: 'x1', output_bytes: 1, output_lines: 1 },
    { type: 'card', card: aCard() },
    { type: 'card_closed', id: 'c1' },
  ]);
  expect(state).toBe(empty);
});

it('forgets the oldest closed runs of tasks, and no other session', () => {
  const runs = Array.from({ length: 300 }, (_, at) => ({
    id: `r${at}`,
    task: 't',
    created_at: at,
    closed_at: at,
  }));
  const sessions = [{ id: 'talk', closed_at: 0 }, { id: 'going', task: 't' }, ...runs];
  const state = applyEvents(
    empty,
    sessions.map((session) => ({ type: 'session', session })) as any,
  );
  expect([...state.sessions.keys()]).toEqual([
    'talk',
    'going',
    ...runs.slice(100).map(({ id }) => id),
  ]);
});

it('forgets a session that was removed', () => {
  const sessions = [{ id: 'stays' }, { id: 'leaves' }];
  const before = replicaOf({ sessions, executions: [], cards: [] } as any, 1);
  const after = applyEvents(before, [{ type: 'session_removed', id: 'leaves' }]);
  expect([...after.sessions.keys()]).toEqual(['stays']);
  expect(before.sessions.size).toBe(2);
});

it.each([
  [3, undefined],
  [4, ['five', 'six']],
  [5, ['six']],
  [9, []],
])('after event %i, events 5 and 6 give %j', (sequence, ids) => {
  const closed = (id: string) => ({ type: 'card_closed' as const, id });
  const batch = { first: 5, events: [closed('five'), closed('six')] };
  expect(eventsAfter(sequence, batch)).toEqual(ids?.map(closed));
});
