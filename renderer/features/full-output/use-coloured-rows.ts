import type { OutputRows } from '@shared/api/output';
import { useEffect, useMemo, useReducer, useRef } from 'react';

/** Each change of colour is an element, and a page can have tens of thousands. */
const CHANGES_A_FRAME = 800;

function changesIn(text: string): number {
  return text.split('\u001b').length - 1;
}

/** The offsets of the rows that were coloured, and of a frame's worth more, from the anchor outwards. */
export function withMoreColours(
  { rows, anchor }: Pick<OutputRows, 'rows' | 'anchor'>,
  earlier: ReadonlySet<number>,
): Set<number> {
  const coloured = new Set<number>();
  const outwards = rows.toSorted(
    (a, b) => Math.abs(a.offset - anchor) - Math.abs(b.offset - anchor),
  );
  let changes = 0;
  for (const { offset, text } of outwards) {
    if (earlier.has(offset)) coloured.add(offset);
    else if (changes < CHANGES_A_FRAME) {
      changes += changesIn(text);
      coloured.add(offset);
    }
  }
  return coloured;
}

/** Most pages are coloured at once. A dense one is drawn plain, and coloured over a few frames. */
export function useColouredRows(page: OutputRows | undefined): ReadonlySet<number> {
  const [frame, nextFrame] = useReducer((count: number) => count + 1, 0);
  const drawn = useRef<ReadonlySet<number>>(new Set());
  const coloured = useMemo(
    () => (page === undefined ? drawn.current : withMoreColours(page, drawn.current)),
    [page, frame],
  );
  useEffect(() => {
    drawn.current = coloured;
    if (coloured.size >= (page?.rows.length ?? 0)) return undefined;
    const request = requestAnimationFrame(nextFrame);
    return () => cancelAnimationFrame(request);
  }, [page, coloured]);
  return coloured;
}
