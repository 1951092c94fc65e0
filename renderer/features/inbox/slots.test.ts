import { aCard } from '@shared/testing/records';
import { expect, it } from 'vitest';
import { arrangeSlots } from './slots';

const cards = (...keys: string[]) => keys.map((key) => ({ key, host: 'local', item: aCard() }));
const layout = (slots) => slots.map(({ key, closed }) => (closed ? `(${key})` : key)).join(' ');
const before = arrangeSlots([], cards('a', 'b', 'c'), false);

it('holds every place under the pointer, even against an older card from another host', () => {
  expect(layout(arrangeSlots(before, cards('older', 'b', 'c'), true))).toBe('(a) b c older');
});

it('closes the gaps and goes back to oldest first once the pointer has left', () => {
  const held = arrangeSlots(before, cards('older', 'b'), true);
  expect(layout(arrangeSlots(held, cards('older', 'b'), false))).toBe('older b');
});

it('does not push a new card out of sight below cards that have all closed', () => {
  const answered = arrangeSlots(before, [], true);
  expect(layout(answered)).toBe('(a) (b) (c)');
  expect(layout(arrangeSlots(answered, cards('d'), true))).toBe('d');
});
