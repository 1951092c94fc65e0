import type { TypedPattern } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import { ripgrep } from './ripgrep';

const SYNTAX = /[\\.+*?()|[\]{}^$]/g;
const ANY_COLOURS = String.raw`(?:\x1b\[[0-9;:]*[mK]|\x1b\(B)*`;

/** Matches a text as it is read, which is also where colours change between its words. */
export function literalPattern(text: string): string {
  const pieces = text.match(/[\p{L}\p{N}]+|./gsu) ?? [];
  // ripgrep would take the K among the colours for a capital of the text.
  const anyCase = text === text.toLowerCase() ? '(?i)' : '';
  return anyCase + pieces.map((piece) => piece.replace(SYNTAX, '\\$&')).join(ANY_COLOURS);
}

/** Refuses what is no regular expression. One that is `fixed`, or has no special character, is a text. */
export async function preparePattern(
  { pattern: typed, fixed }: TypedPattern,
  signal: AbortSignal,
): Promise<string> {
  if (/[\0\r\n]/.test(typed)) {
    const message = String.raw`A pattern matches within one line, so it cannot hold a line break. Write a NUL as \x00.`;
    throw new WatchdeckError('invalid_pattern', message);
  }
  if (fixed || typed.search(SYNTAX) === -1) return literalPattern(typed);
  const { complaint } = await ripgrep({ pattern: typed, args: ['-'], signal });
  if (complaint === undefined) return typed;
  const cause = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.replace(/^rg: |\n.*/gs, '');
  const message = `The pattern is not a valid regular expression: ${cause}. Put a backslash before a special character to match it as it is, or search for a fixed text.`;
  throw new WatchdeckError('invalid_pattern', message);
}
