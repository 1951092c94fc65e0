import { plainText } from './plain-text';
import { fromCharacterStart, toTextEnd } from './text-boundaries';

/** Errors and summaries come last, so the tail gets more room than the head. */
const HEAD_SHARE = 0.4;
const SHRINK_FACTOR = 0.7;

export interface ByteRange {
  read(offset: number, length: number): Buffer;
  start: number;
  end: number;
  /** More may follow, so half a character at the end waits for its rest. */
  growing: boolean;
}

export interface Excerpt {
  text: string;
  omittedBytes: number;
  /** Where the next excerpt starts. */
  end: number;
}

function cut({ read, start, end, growing }: ByteRange, budget: number): Excerpt {
  const readEnd = (from: number): Buffer => {
    const bytes = read(from, end - from);
    return growing ? toTextEnd(bytes) : bytes;
  };
  if (end - start <= budget) {
    const whole = readEnd(start);
    return { text: plainText(whole.toString()), omittedBytes: 0, end: start + whole.length };
  }
  const headBudget = Math.floor(budget * HEAD_SHARE);
  const head = toTextEnd(read(start, headBudget));
  const tailStart = end - (budget - headBudget);
  const roughTail = readEnd(tailStart);
  const tail = fromCharacterStart(roughTail);
  const shownEnd = tailStart + roughTail.length;
  const omittedBytes = shownEnd - start - head.length - tail.length;
  const gap = `\n[… ${omittedBytes} bytes omitted …]\n`;
  const text = plainText(head.toString()) + gap + plainText(tail.toString());
  return { text, omittedBytes, end: shownEnd };
}

/**
 * A range as readable text of at most `maxBytes`, by `sizeOf`: whole, or as head and tail. Text can
 * be larger than its bytes, since each invalid byte becomes a three-byte replacement character.
 */
export function excerpt(
  range: ByteRange,
  maxBytes: number,
  sizeOf: (text: string) => number = Buffer.byteLength,
): Excerpt {
  const gapAllowance = 64;
  let budget = range.end - range.start <= maxBytes ? maxBytes : maxBytes - gapAllowance;
  for (;;) {
    const candidate = cut(range, Math.max(0, budget));
    if (budget <= 0 || sizeOf(candidate.text) <= maxBytes) return candidate;
    budget = Math.floor(budget * SHRINK_FACTOR);
  }
}
