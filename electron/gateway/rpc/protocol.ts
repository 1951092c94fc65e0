import { WatchdeckError } from '@shared/errors';
import { MIB } from '@shared/limits';

/** Grows when two versions can no longer understand each other. */
export const PROTOCOL_VERSION = 1;

/** A page of history can hold many long commands, so answers may be larger than requests. */
export const MAX_ANSWER_BYTES = 256 * MIB;

export const NOTIFICATIONS = {
  subscribe: 'events.subscribe',
  events: 'events',
  runOutput: 'run.output',
  callProgress: 'call.progress',
  runState: 'run.state',
} as const;

export function checkProtocol(other: unknown): void {
  if (other === PROTOCOL_VERSION) return;
  throw new WatchdeckError(
    'version_mismatch',
    `The two ends are different versions of Watchdeck: one speaks protocol ${PROTOCOL_VERSION} and the other ${String(other)}. Upgrade the older one and restart it.`,
  );
}
