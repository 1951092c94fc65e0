import { KIB } from '@shared/limits';
import { plainText } from './plain-text';
import type { Quote } from './quotes';
import { fromCharacterStart, toTextEnd } from './text-boundaries';

/** Errors and summaries come last, so the tail gets more room than the head. */
const HEAD_SHARE = 0.4;
/** Shrinks a little more than the excess calls for, so that few tries are needed. */
const SHRINK_MARGIN = 0.98;
/** How much of each end is drawn to see what its redraws and colours collapse to. */
const MAX_DRAWN_BYTES = 256 * KIB;

export interface ByteRange {
  read(offset: number, length: number): Buffer;
  start: number;
  end: number;
  /** More may follow, so half a character at the end waits for its rest. */
  growing: boolean;
  /** Where the middle is not kept: how many bytes at each end can be read. */
  keptAtEachEnd?: number;
}

export interface Excerpt {
  text: string;
  omittedBytes: number;
  /** Where the next excerpt starts. */
  end: number;
  /** The parts of `text` that are output. */
  quotes: Quote[];
}

function readToEnd({ read, end, growing }: ByteRange, from: number): Buffer {
  const bytes = read(from, end - from);
  return growing ? toTextEnd(bytes) : bytes;
}

function quoteOf(bytes: Buffer, start: number): Quote {
  return { start, end: start + bytes.length, text: plainText(bytes.toString()) };
}

function whole(range: ByteRange): Excerpt {
  const bytes = readToEnd(range, range.start);
  const quote = quoteOf(bytes, range.start);
  return { text: quote.text, omittedBytes: 0, end: quote.end, quotes: [quote] };
}

/** At least `budget` bytes, and up to `most` for as long as they still draw as `budget` or less. */
function widest(readEnd: (length: number) => Buffer, budget: number, most: number): number {
  let length = budget;
  while (length > 0 && length < most) {
    const wider = Math.min(2 * length, most);
    if (Buffer.byteLength(plainText(readEnd(wider).toString())) > budget) break;
    length = wider;
  }
  return length;
}

/** A line that is still being redrawn at the cut would show a state that is long past. */
function withoutStaleLine(head: Buffer): Buffer {
  const lineStart = head.lastIndexOf('\n') + 1;
  const redraw = head.indexOf('\r', lineStart);
  return redraw === -1 || redraw === head.length - 1 ? head : head.subarray(0, lineStart);
}

/** A drawing that the cut has halved is left out, where another follows on its line. */
function fromWholeDrawing(tail: Buffer): Buffer {
  const redraw = tail.indexOf('\r');
  const lineEnd = tail.indexOf('\n');
  const isRedrawn = redraw !== -1 && redraw + 1 < (lineEnd === -1 ? tail.length : lineEnd);
  return isRedrawn ? tail.subarray(redraw) : fromCharacterStart(tail);
}

function cut(range: ByteRange, budget: number): Excerpt {
  const { read, start, end, keptAtEachEnd = MAX_DRAWN_BYTES } = range;
  const headBudget = Math.floor(budget * HEAD_SHARE);
  const headShare = Math.floor((end - start) * HEAD_SHARE);
  const headLength = widest(
    (length) => read(start, length),
    headBudget,
    Math.min(keptAtEachEnd, headShare),
  );
  const tailLength = widest(
    (length) => readToEnd(range, end - length),
    budget - headBudget,
    Math.min(keptAtEachEnd, end - start - headLength - 1),
  );
  const head = withoutStaleLine(toTextEnd(read(start, headLength)));
  const roughTail = readToEnd(range, end - tailLength);
  const tail = fromWholeDrawing(roughTail);
  const shownEnd = end - tailLength + roughTail.length;
  const omittedBytes = shownEnd - start - head.length - tail.length;
  const gap = `\n[… ${omittedBytes} bytes omitted …]\n`;
  const quotes = [quoteOf(head, start), quoteOf(tail, shownEnd - tail.length)];
  return { text: quotes.map(({ text }) => text).join(gap), omittedBytes, end: shownEnd, quotes };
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
  const size = range.end - range.start;
  if (size === 0) return whole(range);
  if (size <= Math.max(maxBytes, 2 * (range.keptAtEachEnd ?? MAX_DRAWN_BYTES))) {
    const drawn = whole(range);
    if (sizeOf(drawn.text) <= maxBytes) return drawn;
  }
  const gapAllowance = 64;
  let budget = Math.min(size, maxBytes) - gapAllowance;
  for (;;) {
    const candidate = cut(range, Math.max(0, budget));
    const taken = sizeOf(candidate.text);
    if (budget <= 0 || taken <= maxBytes) return candidate;
    budget = Math.floor(budget * (maxBytes / taken) * SHRINK_MARGIN);
  }
}
