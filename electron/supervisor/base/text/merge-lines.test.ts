import { expect, it } from 'vitest';
import { mergeLines } from './merge-lines';

it.each([
  ['edits far apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['edits of neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['a deletion and an insertion', 'a\nb\nc\n', 'b\nc\n', 'a\nb\nc\nd\n', 'b\nc\nd\n'],
  ['the same edit twice', 'a\nb\n', 'A\nb\n', 'A\nb\n', 'A\nb\n'],
  ['line endings', 'a\r\nb\r\nc', 'A\r\nb\r\nc', 'a\r\nb\r\nC', 'A\r\nb\r\nC'],
  ['two edits of one line', 'a\n', 'b\n', 'c\n', undefined],
  ['two insertions at one place', 'a\n', 'a\nb\n', 'a\nc\n', undefined],
  ['an edit among deleted lines', 'a\nb\nc\n', '', 'a\nB\nc\n', undefined],
  ['lines after one that lost its break', 'a\n', 'a', 'a\nb\n', undefined],
])('merges or refuses %s', (_, base, first, second, merged) => {
  expect(mergeLines(base, first, second)).toBe(merged);
  expect(mergeLines(base, second, first)).toBe(merged);
});
