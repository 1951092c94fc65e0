import { describe, expect, it } from 'vitest';
import { MAX_UNACKNOWLEDGED_BATCHES, PageFeed } from './page-feed';

function stuckFeed() {
  const sent: string[] = [];
  const feed = new PageFeed((host, batch) => sent.push(`${host} ${batch.first}`));
  for (let first = 1; first <= 5000; first += 1) feed.push('local', { first, events: [] });
  return { feed, sent };
}

describe('PageFeed', () => {
  it("sends a stuck page a bounded amount, then each host's newest batch", () => {
    const { feed, sent } = stuckFeed();
    feed.push('far', { first: 7, events: [] });
    expect(sent.splice(0)).toHaveLength(MAX_UNACKNOWLEDGED_BATCHES);
    for (let count = 0; count < MAX_UNACKNOWLEDGED_BATCHES; count += 1) feed.acknowledge();
    expect(sent).toEqual(['local 5000', 'far 7']);
  });

  it('starts afresh for a new page', () => {
    const { feed, sent } = stuckFeed();
    feed.reset();
    feed.push('local', { first: 5001, events: [] });
    expect(sent.slice(MAX_UNACKNOWLEDGED_BATCHES)).toEqual(['local 5001']);
  });
});
