import { aCard, anExecution } from '@shared/testing/records';
import { expect, it } from 'vitest';
import { applyEvents, stateFromSnapshot } from './host-state';

const empty = stateFromSnapshot({ sessions: [], executions: [], cards: [] } as any, 1);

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
