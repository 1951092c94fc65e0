import type { OperatorEvent } from '@shared/api/events';

type Listener = (host: string, events: readonly OperatorEvent[]) => void;

const listeners = new Set<Listener>();

/** Hears every host's events, in order and once each, after `useHosts` has taken them in. */
export function onOperatorEvents(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function publishEvents(host: string, events: readonly OperatorEvent[]): void {
  for (const listener of listeners) listener(host, events);
}
