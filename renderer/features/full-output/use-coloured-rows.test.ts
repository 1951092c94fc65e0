import { expect, it } from 'vitest';
import { withMoreColours } from './use-coloured-rows';

function pageOf(changesInARow: number) {
  const text = '\u001b[31mx'.repeat(changesInARow);
  const rows = Array.from({ length: 101 }, (_, offset) => ({
    offset,
    text,
    line: 1,
    continues: true,
  }));
  return { rows, anchor: 50 };
}

it('colours an ordinary page at once', () => {
  expect(withMoreColours(pageOf(4), new Set()).size).toBe(101);
});

it('colours a dense page from its anchor outwards, and takes no colour back', () => {
  const first = withMoreColours(pageOf(300), new Set([0, 999]));
  expect(first).toEqual(new Set([0, 49, 50, 51]));
  expect(withMoreColours(pageOf(300), first)).toEqual(new Set([0, 47, 48, 49, 50, 51, 52]));
});
