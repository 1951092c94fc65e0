import { type FindRequest, MAX_FOUND, type Matches } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import { KIB } from '@shared/limits';
import { MAX_ROW_BYTES } from '../rows';
import type { SpoolReader } from '../spool-reader';
import { literalPattern } from './patterns';
import { contentsOf, ripgrep } from './ripgrep';

/** Enough for the longest text, with colours between its words. */
const MAX_MATCH_BYTES = 64 * KIB;

/** The first `MAX_FOUND` matches that start from one offset and before another. */
type Scan = (from: number, before: number) => Promise<number[]>;

function scanner(reader: SpoolReader, text: string, signal: AbortSignal): Scan {
  const pattern = literalPattern(text.replace(/[\0\r\n]/g, ' '));
  return async (from, before) => {
    const { lines, complaint } = await ripgrep({
      pattern,
      args: ['--only-matching', '--byte-offset', '--no-line-number', '-'],
      input: contentsOf(reader, from, before + MAX_MATCH_BYTES),
      maxLines: MAX_FOUND,
      signal,
    });
    if (complaint !== undefined) throw new WatchdeckError('search_failed', complaint);
    const offsets = lines.map((line) => from + Number.parseInt(line, 10));
    return offsets.filter((offset) => offset < before);
  };
}

/** ripgrep only reads forwards, so a stretch with too many matches is halved. */
async function lastMatch(scan: Scan, from: number, before: number): Promise<number | undefined> {
  const offsets = await scan(from, before);
  const last = offsets.at(-1);
  if (last === undefined || offsets.length < MAX_FOUND) return last;
  const middle = Math.ceil((last + before) / 2);
  const inLaterHalf = await lastMatch(scan, middle, before);
  return inLaterHalf ?? (await lastMatch(scan, last, middle));
}

/** Past either end, it goes on from the other. */
function indexOfNearest(offsets: number[], at: number, backwards: boolean): number {
  if (!backwards) {
    const next = offsets.findIndex((offset) => offset >= at);
    return Math.max(0, next);
  }
  const previous = offsets.findLastIndex((offset) => offset < at);
  return previous === -1 ? Math.max(0, offsets.length - 1) : previous;
}

/** The match of a text that is nearest to a place in one spool, and those that go with it. */
export async function findText(
  reader: SpoolReader,
  { text, at, backwards }: FindRequest,
  signal: AbortSignal,
): Promise<Matches> {
  const scan = scanner(reader, text, signal);
  const { size } = reader;
  const first = await scan(0, size);
  if (first.length < MAX_FOUND) {
    return { offsets: first, index: indexOfNearest(first, at, backwards), is_all: true };
  }
  // From a row earlier, as the viewer tells a match from others in its row by counting.
  const around = (offset: number): Promise<number[]> =>
    scan(Math.max(0, offset - MAX_ROW_BYTES), size);
  if (backwards) {
    const previous = (await lastMatch(scan, 0, at)) ?? (await lastMatch(scan, at, size)) ?? 0;
    const offsets = await around(previous);
    return { offsets, index: indexOfNearest(offsets, previous + 1, true), is_all: false };
  }
  const near = await around(at);
  const offsets = near.some((offset) => offset >= at) ? near : first;
  return { offsets, index: indexOfNearest(offsets, at, false), is_all: false };
}
