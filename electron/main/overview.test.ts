import type { Host } from '@shared/api/desktop-bridge';
import type { Status } from '@shared/api/events';
import type { Card } from '@shared/approval';
import { replicaOf } from '@shared/replica';
import { describe, expect, it } from 'vitest';
import { sampleCard, sampleSnapshot } from '../gateway/remote/testing/live-fixtures';
import { describeOverview, overviewOf } from './overview';

function hostWith(name: string, state: Host['state'], cards: Card[], status: Partial<Status> = {}) {
  const replica = replicaOf(sampleSnapshot(0, cards), 1);
  Object.assign(replica.status, status);
  return { host: { name, state, generation: 1 }, replica };
}

describe('overviewOf', () => {
  it("counts every host's cards, oldest first, and trusts only a connected host's status", () => {
    const overview = overviewOf([
      hostWith('local', 'connected', [sampleCard('new', { created_at: 2 })]),
      hostWith('far', 'stale', [sampleCard('old', { created_at: 1 })], { paused: true }),
    ]);
    expect(overview.waiting.map(({ card }) => card.id)).toEqual(['old', 'new']);
    expect(describeOverview(overview)).toBe('2 waiting for you');
  });

  it.each([
    ['local', true],
    ['far', false],
  ])('work on %s keeps this machine awake: %s', (name, keepAwake) => {
    const host = hostWith(name, 'connected', [], { keep_awake: true });
    expect(overviewOf([host]).keepAwake).toBe(keepAwake);
  });
});
