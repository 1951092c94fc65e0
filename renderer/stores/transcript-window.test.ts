import { anEvent, anExecution } from '@shared/testing/records';
import { expect, it } from 'vitest';
import {
  concerns,
  EMPTY_WINDOW,
  withLiveEvents,
  withNewest,
  withOlderPage,
} from './transcript-window';

const selection = { host: 'local', sessionId: 's1' };
const request = (id: number) => anEvent(id, { kind: 'execution', execution_id: `x${id}` });
const page = (...ids: number[]) => ({
  events: ids.map(request),
  executions: ids.map((id) => anExecution({ execution_id: `x${id}` })),
  has_older: false,
});
const held = withOlderPage(EMPTY_WINDOW, page(3, 4));

it('adds an event once, though the page already had it', () => {
  const incoming = [4, 5].map((id) => ({ type: 'transcript' as const, event: request(id) }));
  expect(withLiveEvents(held, incoming).events.map(({ id }) => id)).toEqual([3, 4, 5]);
});

it('ignores other sessions, and other agents where one is selected', () => {
  const update = { type: 'transcript', event: request(5) } as const;
  expect(concerns(selection, update)).toBe(true);
  expect(concerns({ ...selection, sessionId: 's2' }, update)).toBe(false);
  expect(concerns({ ...selection, owner: '/root/tests' }, update)).toBe(false);
});

it('does not let an older page turn a finished execution back into a running one', () => {
  const stale = anExecution({ execution_id: 'x3', state: 'running' });
  const merged = withOlderPage(held, { ...page(1), executions: [stale] });
  expect(merged.executions.get('x3').state).toBe('finished');
});

it('lets go of old events with their executions, and offers them as an older page', () => {
  const trimmed = withNewest(held, 1);
  expect([...trimmed.executions.keys()]).toEqual(['x4']);
  expect(trimmed.hasOlder).toBe(true);
});
