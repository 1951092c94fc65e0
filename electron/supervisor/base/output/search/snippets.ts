import type { Hit } from '@shared/api/output';
import { NEWLINE } from '../line-count';
import { plainText } from '../plain-text';
import type { SpoolReader } from '../spool-reader';
import { fromCharacterStart, toTextEnd } from '../text-boundaries';
import type { Place, Query } from './batch-search';
import { ripgrep } from './ripgrep';

const BYTES_BEFORE = 80;
const SNIPPET_BYTES = 400;

interface RipgrepMessage {
  type: string;
  data: { line_number: number; submatches: { start: number; end: number }[] };
}

/** The text around a match, with an ellipsis at each end where its line goes on. */
export async function readHit(reader: SpoolReader, place: Place): Promise<Hit> {
  const { line, lineOffset, offset } = place;
  const start = Math.max(lineOffset, offset - BYTES_BEFORE);
  const bytes = await reader.read(start, SNIPPET_BYTES);
  const lineEnd = bytes.indexOf(NEWLINE);
  const goesOn = lineEnd === -1 && start + bytes.length < reader.size;
  const kept = goesOn ? toTextEnd(bytes) : bytes.subarray(0, lineEnd === -1 ? undefined : lineEnd);
  // A redrawn line keeps all its drawings, as the match may be in any of them.
  const drawn = plainText(fromCharacterStart(kept).toString().replaceAll('\r', ' '));
  const shown = drawn.replaceAll('\n', ' ').trimEnd();
  const text = `${start > lineOffset ? '…' : ''}${shown}${goesOn ? '…' : ''}`;
  return { line, offset, text, ranges: [] };
}

/** Fills in each hit's ranges, with the same engine that found it. */
export async function markMatches(hits: Hit[], query: Query): Promise<void> {
  if (hits.length === 0) return;
  const input = [hits.map((hit) => `${hit.text}\n`).join('')];
  const { lines } = await ripgrep({ ...query, args: ['--json', '-'], input });
  for (const line of lines) {
    const { type, data } = JSON.parse(line) as RipgrepMessage;
    const hit = type === 'match' ? hits[data.line_number - 1] : undefined;
    if (hit === undefined) continue;
    const bytes = Buffer.from(hit.text);
    const charsIn = (length: number): number => bytes.toString('utf8', 0, length).length;
    hit.ranges = data.submatches
      .filter(({ start, end }) => end > start)
      .map(({ start, end }) => [charsIn(start), charsIn(end)]);
  }
}
