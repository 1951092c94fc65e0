import { isDeepStrictEqual } from 'node:util';
import type { ClientGuards } from '@shared/client-guards';
import type { Session } from '@shared/session';

/** A client's guards replace those of one that has left, and add to those of one that is there. */
export function guardsAfterArrival(session: Session, arriving: ClientGuards[]): ClientGuards[] {
  const held = session.connected ? (session.guards ?? []) : [];
  const isNew = (guards: ClientGuards): boolean =>
    !held.some((each) => isDeepStrictEqual(each, guards));
  return [...held, ...arriving.filter(isNew)];
}
