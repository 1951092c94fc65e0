import type { EventBatch } from '@shared/api/events';
import type { EventBus } from '../supervisor/base/runtime/event-bus';

/** One frame of a display. */
const BATCH_MS = 16;

/** Passes the bus's events on in batches, until the function that it gives is called. */
export function feedEvents(bus: EventBus, send: (batch: EventBatch) => void): () => void {
  let batch: EventBatch | undefined;
  let timer: NodeJS.Timeout | undefined;
  const unsubscribe = bus.subscribe(({ sequence, event }) => {
    if (batch === undefined) {
      const opened: EventBatch = { first: sequence, events: [] };
      batch = opened;
      timer = setTimeout(() => {
        batch = undefined;
        send(opened);
      }, BATCH_MS);
    }
    batch.events.push(event);
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
