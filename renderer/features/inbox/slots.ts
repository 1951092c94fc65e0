import type { Card } from '@shared/approval';
import type { InboxItem } from '@shared/inbox';
import type { Hosted } from '../../stores/across-hosts';

/** A place in the inbox. */
export interface Slot extends Hosted<Card | InboxItem> {
  /** Its card is gone, and it only holds the place so that nothing moves under the pointer. */
  closed: boolean;
}

/**
 * Lays out the cards, which come most urgent first. While the pointer is over the inbox (`held`), no
 * slot moves: a card that closes leaves its slot, and a new one goes last, whatever its age.
 */
export function arrangeSlots(
  previous: readonly Slot[],
  cards: readonly Hosted<Card | InboxItem>[],
  held: boolean,
): Slot[] {
  const open = new Map(cards.map((card) => [card.key, { ...card, closed: false }]));
  // With no open card left to keep still, a new one need not queue behind the closed.
  const startsAfresh = open.size > 0 && !previous.some((slot) => open.has(slot.key));
  if (!held || startsAfresh) return [...open.values()];
  const kept = previous.map((slot) => open.get(slot.key) ?? { ...slot, closed: true });
  for (const slot of previous) open.delete(slot.key);
  return [...kept, ...open.values()];
}
