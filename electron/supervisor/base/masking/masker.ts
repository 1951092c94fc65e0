import { KIB } from '@shared/limits';
import { MASK, TOKEN_SHAPES } from '@shared/secrets';

/** Pads a mask to the length of the secret under it, and is not shown. */
export const MASK_FILLER = '\x1a';
/** How far to look past each end of what is read, for a secret that the cut divides. */
const MARGIN_BYTES = 8 * KIB;
/** A `.env` file is an agent's to write, so what it can add to every result's cost is bounded. */
const MAX_NEEDLES = 2000;
/** Output that ends in this much of a secret waits for its rest. */
const MIN_OPEN_BYTES = 4;

/** Unlike an export's, this needs the key's body: source code often has the first line alone. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n)+(?:[A-Z][\w-]+: .{0,100}\s+){0,3}[A-Za-z\d+/]{40}(?:[A-Za-z\d+/=]|\r?\n(?=[A-Za-z\d+/=]+(?:\r?\n|$))|\\n){0,8000}/;
const SHAPES = new RegExp(
  [PRIVATE_KEY, ...TOKEN_SHAPES].map(({ source }) => source).join('|'),
  'g',
);

/** Text to look for, and the part of it that is the secret. */
interface Needle {
  text: string;
  start: number;
  end: number;
}

/** What masking needs of a range of output. */
interface Range {
  read(offset: number, length: number): Buffer;
  start: number;
  end: number;
  growing: boolean;
  keptAtEachEnd?: number | undefined;
}

interface Reader {
  readonly size: number;
  read(offset: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

type Span = [start: number, end: number];

/** A password such as `postgres` is also a word, which must stay readable elsewhere. */
function isDistinctive(value: string): boolean {
  if (/^\d+$/.test(value)) return value.length >= 8;
  return value.length >= (/^[A-Za-z][a-z_-]*$/.test(value) ? 12 : 6);
}

/** Never longer than what it covers, so that a result stays within its size. */
function coverOf(length: number): string {
  return length < MASK.length ? '*'.repeat(length) : MASK;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** Hides the secrets that Watchdeck knows, and well-known tokens, in what an agent is shown. */
export class Masker {
  private readonly needles = new Map<string, Needle>();

  /** `context` holds the value as it was found. A value that is a plain word is masked only there. */
  learn(value: string, context?: string): void {
    const text = isDistinctive(value) ? value : context;
    if (text === undefined || value === '') return;
    // Output is searched both as text and as bytes, which differ beyond ASCII.
    for (const spell of [String, asBytes]) {
      const [whole, secret] = [spell(text), spell(value)];
      const start = whole.lastIndexOf(secret);
      if (this.needles.size >= MAX_NEEDLES && context !== undefined) return;
      this.needles.set(whole, { text: whole, start, end: start + secret.length });
    }
  }

  maskText(text: string): string {
    let masked = '';
    let position = 0;
    for (const [start, end] of this.spansIn(text)) {
      masked += text.slice(position, start) + coverOf(end - start);
      position = end;
    }
    return masked + text.slice(position);
  }

  /** Every string in plain data. */
  maskValue<Value>(value: Value): Value {
    if (typeof value === 'string') return this.maskText(value) as Value;
    if (Array.isArray(value)) return value.map((each) => this.maskValue(each)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, each]) => [key, this.maskValue(each)]);
    return Object.fromEntries(entries);
  }

  /** The same range, less a growing end that may be the start of a secret. */
  maskRange(range: Range): Range {
    const read = (offset: number, length: number): Buffer => {
      if (length <= 0) return Buffer.alloc(0);
      const kept = range.keptAtEachEnd;
      const isInTail = kept !== undefined && offset >= range.end - kept;
      const from = Math.max(isInTail ? range.end - kept : 0, offset - MARGIN_BYTES);
      const to = Math.min(range.end, offset + length + MARGIN_BYTES);
      return this.maskBytes(range.read(from, to - from)).subarray(
        offset - from,
        offset - from + length,
      );
    };
    return { ...range, read, end: range.end - (range.growing ? this.openLength(range) : 0) };
  }

  maskReader(reader: Reader): Reader {
    const read = async (offset: number, length: number): Promise<Buffer> => {
      const before = Math.min(offset, MARGIN_BYTES);
      const wider = await reader.read(offset - before, before + length + MARGIN_BYTES);
      return this.maskBytes(wider).subarray(before, before + length);
    };
    return { size: reader.size, read, close: () => reader.close() };
  }

  /** Keeps the length and the line ends, so that offsets and line numbers stay true. */
  private maskBytes(bytes: Buffer): Buffer {
    const spans = this.spansIn(bytes.toString('latin1'));
    if (spans.length === 0) return bytes;
    const masked = Buffer.from(bytes);
    for (const [start, end] of spans) {
      const lines = bytes.toString('latin1', start, end).split('\n');
      const covers = lines.map(({ length }) => coverOf(length).padEnd(length, MASK_FILLER));
      masked.write(covers.join('\n'), start, 'latin1');
    }
    return masked;
  }

  /** In order, and with none that overlap. */
  private spansIn(text: string): Span[] {
    const found: Span[] = [];
    for (const match of text.matchAll(SHAPES))
      found.push([match.index, match.index + match[0].length]);
    for (const needle of this.needles.values()) {
      for (
        let at = text.indexOf(needle.text);
        at !== -1;
        at = text.indexOf(needle.text, at + needle.end)
      ) {
        found.push([at + needle.start, at + needle.end]);
      }
    }
    const spans: Span[] = [];
    for (const span of found.sort(([first], [second]) => first - second)) {
      const last = spans.at(-1);
      if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
      else spans.push(span);
    }
    return spans;
  }

  private openLength({ read, start, end }: Range): number {
    const length = Math.min(end - start, MARGIN_BYTES);
    if (length <= 0 || this.needles.size === 0) return 0;
    const tail = read(end - length, length).toString('latin1');
    let open = 0;
    for (const { text } of this.needles.values()) {
      const beginning = text.slice(0, MIN_OPEN_BYTES);
      let at = tail.indexOf(beginning, tail.length - text.length + 1);
      while (at !== -1 && !text.startsWith(tail.slice(at))) at = tail.indexOf(beginning, at + 1);
      if (at !== -1) open = Math.max(open, tail.length - at);
    }
    return open;
  }
}
