import type { OperatorEvent } from '@shared/api/events';
import { describe, expect, it } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { ATTENTION_MS, EventPacer, REST_MS, SETTLE_MS } from './event-pacer';

const ROUTINE: OperatorEvent = { type: 'changed', topic: 'rules' };

function paced() {
  const clock = new ManualClock();
  const sent: string[] = [];
  const pacer = new EventPacer(clock, (host, { first, events }) => {
    sent.push(`${host} ${first}-${first + events.length - 1}`);
  });
  const push = (first: number, event = ROUTINE, host = 'local') =>
    pacer.push(host, { first, events: [event] });
  return { clock, sent, pacer, push };
}

describe('EventPacer', () => {
  it('sends the states of a short command together, each host apart', () => {
    const { clock, sent, push } = paced();
    push(1);
    push(7, ROUTINE, 'far');
    push(2);
    expect(sent).toEqual([]);
    clock.advance(SETTLE_MS);
    expect(sent).toEqual(['local 1-2', 'far 7-7']);
  });

  it('rests between the batches of a burst', () => {
    const { clock, sent, push } = paced();
    push(1);
    clock.advance(SETTLE_MS);
    push(2);
    clock.advance(REST_MS - 1);
    push(3);
    expect(sent).toEqual(['local 1-1']);
    clock.advance(1);
    expect(sent).toEqual(['local 1-1', 'local 2-3']);
  });

  it('holds back no card, and sends what came before it too', () => {
    const { sent, push } = paced();
    push(1);
    push(2, { type: 'card_closed', id: 'c1' });
    expect(sent).toEqual(['local 1-2']);
  });

  it('holds back nothing for a while after the page has asked for something', () => {
    const { clock, sent, pacer, push } = paced();
    push(1);
    pacer.attend('executions.stop');
    push(2);
    clock.advance(ATTENTION_MS);
    push(3);
    expect(sent).toEqual(['local 1-1', 'local 2-2']);
  });

  it('does not join batches across a gap', () => {
    const { clock, sent, push } = paced();
    push(1);
    push(5);
    clock.advance(REST_MS);
    expect(sent).toEqual(['local 1-1', 'local 5-5']);
  });
});
