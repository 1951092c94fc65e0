import { countNewlines, NEWLINE } from './line-count';
import { plainText } from './plain-text';
import type { SpoolReader } from './spool-reader';
import { toTextEnd } from './text-boundaries';

/** Room for any one character or control sequence, so that every page moves on. */
const MIN_PAGE_BYTES = 64;

export interface LinePage {
  text: string;
  /** The same with its line ends as they were printed. */
  plain: string;
  /** The offset after its last byte. */
  end: number;
  newlines: number;
  /** Its last line goes on, or may yet. */
  endsMidLine: boolean;
}

function firstLines(bytes: Buffer, count: number): Buffer {
  let end = 0;
  for (let taken = 0; taken < count; taken += 1) {
    end = bytes.indexOf(NEWLINE, end) + 1;
    if (end === 0) return bytes;
  }
  return bytes.subarray(0, end);
}

/** Whole lines where one fits, and otherwise the start of the first. */
function toLineEnd(bytes: Buffer): Buffer {
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  return end > 0 ? bytes.subarray(0, end) : toTextEnd(bytes);
}

/** Readable text from an offset on, of at most `maxLines` lines and `maxBytes` bytes. */
export async function readLinePage(
  reader: SpoolReader,
  start: number,
  { maxLines, maxBytes }: { maxLines: number; maxBytes: number },
): Promise<LinePage> {
  const available = await reader.read(start, Math.max(maxBytes, MIN_PAGE_BYTES));
  // Text can be larger than its bytes, so the page shrinks until it fits.
  for (let budget = available.length; ; budget = Math.floor(budget / 2)) {
    const taken = firstLines(available.subarray(0, budget), maxLines);
    const bytes = start + taken.length < reader.size ? toLineEnd(taken) : taken;
    const plain = plainText(bytes.toString());
    const text = plain.replaceAll('\r\n', '\n');
    if (Buffer.byteLength(text) > maxBytes && budget >= 2 * MIN_PAGE_BYTES) continue;
    const endsMidLine = bytes.length > 0 && bytes.at(-1) !== NEWLINE;
    return { text, plain, end: start + bytes.length, newlines: countNewlines(bytes), endsMidLine };
  }
}
