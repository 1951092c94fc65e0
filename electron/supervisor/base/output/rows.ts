import type { OutputPlace, OutputRow, OutputRows } from '@shared/api/output';
import { KIB } from '@shared/limits';
import { NEWLINE } from './line-count';
import type { LineIndex } from './line-index';
import type { SpoolReader } from './spool-reader';
import { toTextEnd } from './text-boundaries';

/*
 * A row ends at a newline. A long line is also cut once in each piece of the spool that has no
 * newline, so where a row begins can be told from the bytes nearby.
 */
const PIECE_BYTES = KIB;
export const MAX_ROW_BYTES = 2 * PIECE_BYTES;

/** A row shows only the last drawing of a progress bar, so that one has to be whole. */
function cutIn(piece: Buffer): number {
  return piece.lastIndexOf('\r') + 1 || toTextEnd(piece).length;
}

/** Where rows start in `bytes`, which begin at a multiple of PIECE_BYTES. Index 0 is left out. */
function* rowStarts(bytes: Buffer): Generator<number> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const piece = bytes.subarray(start, start + PIECE_BYTES);
    let newline = piece.indexOf(NEWLINE);
    if (newline === -1 && start + PIECE_BYTES < bytes.length) yield start + cutIn(piece);
    for (; newline !== -1; newline = piece.indexOf(NEWLINE, newline + 1)) yield start + newline + 1;
  }
}

interface Stretch {
  /** The offset of `bytes` in the spool. */
  base: number;
  bytes: Buffer;
  /** The starts of its whole rows, and then the end of the last. */
  bounds: number[];
}

async function readStretch(reader: SpoolReader, around: number, reach: number): Promise<Stretch> {
  const base = Math.max(0, Math.floor((around - reach) / PIECE_BYTES) * PIECE_BYTES);
  const bytes = await reader.read(base, around + reach - base);
  const bounds = [...(base === 0 ? [0] : []), ...rowStarts(bytes)];
  const isAtEnd = base + bytes.length >= reader.size;
  if (isAtEnd && bounds.at(-1) !== bytes.length) bounds.push(bytes.length);
  return { base, bytes, bounds };
}

/** The row that holds a place, and up to `eachSide` rows before it and after it. */
export async function readRows(
  reader: SpoolReader,
  lines: LineIndex,
  place: OutputPlace,
  eachSide: number,
): Promise<OutputRows> {
  const retained_bytes = reader.size;
  if (retained_bytes === 0) return { rows: [], anchor: 0, end: 0, retained_bytes };
  const asked = 'line' in place ? await lines.offsetOf(reader, place.line) : place.offset;
  const offset = Math.min(asked, retained_bytes - 1);

  // Most rows are short, so a little is read first, and more only where that holds too few.
  for (let reach = 4 * MAX_ROW_BYTES; ; reach *= 4) {
    const { base, bytes, bounds } = await readStretch(reader, offset, reach);
    const anchor = bounds.findLastIndex((bound) => base + bound <= offset);
    const hasEarlier = anchor >= eachSide || base === 0;
    const hasLater = anchor + eachSide + 1 < bounds.length || offset + reach >= retained_bytes;
    if (!hasEarlier || !hasLater) continue;

    const [first = 0, ...ends] = bounds.slice(
      Math.max(0, anchor - eachSide),
      anchor + eachSide + 2,
    );
    let line = await lines.lineAt(reader, base + first);
    let start = first;
    const rows = ends.map((end): OutputRow => {
      const endsLine = bytes[end - 1] === NEWLINE;
      const continues = base + start > 0 && bytes[start - 1] !== NEWLINE;
      const text = bytes.toString('utf8', start, endsLine ? end - 1 : end);
      const row = { offset: base + start, line, continues, text };
      if (endsLine) line += 1;
      start = end;
      return row;
    });
    return { rows, anchor: base + (bounds[anchor] ?? 0), end: base + start, retained_bytes };
  }
}
