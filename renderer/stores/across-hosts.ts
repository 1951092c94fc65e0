import type { Card } from '@shared/approval';
import { byUrgency } from '@shared/display/inbox-entries';
import type { Execution } from '@shared/execution';
import type { InboxItem } from '@shared/inbox';
import type { Replica } from '@shared/replica';
import type { Session } from '@shared/session';
import { useMemo } from 'react';
import { useShallow } from 'zustand/shallow';
import { useHosts } from './hosts';

/** Something of one host, in a list of every host's. */
export interface Hosted<Item> {
  key: string;
  host: string;
  item: Item;
}

type Pick<Item> = (state: Replica) => ReadonlyMap<string, Item>;

/** Oldest first. The list keeps its identity until one of its items changes. */
function useAcrossHosts<Item extends { created_at: number }>(pick: Pick<Item>): Hosted<Item>[] {
  const byHost = useHosts(
    useShallow(({ states }) => new Map([...states].map(([host, state]) => [host, pick(state)]))),
  );
  return useMemo(
    () =>
      [...byHost]
        .flatMap(([host, items]) =>
          [...items].map(([id, item]) => ({ key: `${host} ${id}`, host, item })),
        )
        .sort((a, b) => a.item.created_at - b.item.created_at),
    [byHost],
  );
}

export function useAllCards(): Hosted<Card>[] {
  return useAcrossHosts((state) => state.cards);
}

/** All that waits for the operator, the most urgent first. */
export function useInboxEntries(): Hosted<Card | InboxItem>[] {
  const cards = useAllCards();
  const items = useAcrossHosts((state) => state.items);
  return useMemo(
    () => [...cards, ...items].sort((a, b) => byUrgency(a.item, b.item)),
    [cards, items],
  );
}

export function useAllLive(): Hosted<Execution>[] {
  return useAcrossHosts((state) => state.live);
}

export function useAllSessions(): Hosted<Session>[] {
  return useAcrossHosts((state) => state.sessions);
}
