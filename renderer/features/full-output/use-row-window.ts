import { MAX_ROWS_EACH_SIDE, type OutputPlace, type OutputRows } from '@shared/api/output';
import { messageOf } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { KIB } from '@shared/limits';
import { type RefObject, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { call } from '../../stores/api';
import { coalesce } from './coalesce';
import { keepingPlace, offsetOfRow, rowInView, rowWithOffset } from './row-geometry';
import { useColouredRows } from './use-coloured-rows';

const ROW_PX = 20;
const MIN_SCREENS_EACH_SIDE = 1.25;
const BYTES_EACH_SIDE = 12 * KIB;
/** More is fetched once fewer than this share of those rows lie beyond the middle of the view. */
const MARGIN_SHARE = 0.65;
const MARKED_ROW_SHARE = 1 / 3;

export const START: OutputPlace = { offset: 0 };
export const END: OutputPlace = { offset: Number.MAX_SAFE_INTEGER };

/** `mark` also highlights the row, and `keep` moves nothing. */
export type Landing = 'top' | 'mark' | 'end' | 'keep';

export interface RowWindow {
  scroller: RefObject<HTMLElement | null>;
  page: OutputRows | undefined;
  /** The offsets of the rows that are drawn in their colours so far. */
  coloured: ReadonlySet<number>;
  /** The offset of the row that was last asked for by line or by match. */
  marked: number | undefined;
  problem: string | undefined;
  go(at: OutputPlace, landing: Landing): void;
  /** Fetches around the view where it nears an edge beyond which there is more. */
  fillIn(): void;
}

/** Long rows cost more to lay out, so fewer of them are drawn ahead. */
function rowsEachSide({ output_bytes, output_lines }: Execution): number {
  const affordable = (BYTES_EACH_SIDE * (output_lines + 1)) / (output_bytes + 1);
  const needed = (MIN_SCREENS_EACH_SIDE * window.innerHeight) / ROW_PX;
  return Math.ceil(Math.min(MAX_ROWS_EACH_SIDE, Math.max(needed, affordable)));
}

function land(view: HTMLElement, anchor: number, landing: Landing): void {
  const lead = landing === 'mark' ? view.clientHeight * MARKED_ROW_SHARE : 0;
  const top = (rowWithOffset(view, anchor)?.offsetTop ?? 0) - lead;
  view.scrollTop = landing === 'end' ? view.scrollHeight : top;
}

/** Draws only the rows around the view, so that the size of the output costs nothing. */
export function useRowWindow(host: string, execution: Execution): RowWindow {
  const { execution_id } = execution;
  const eachSide = useRef(0);
  eachSide.current = rowsEachSide(execution);
  const scroller = useRef<HTMLElement>(null);
  const [page, setPage] = useState<OutputRows>();
  const coloured = useColouredRows(page);
  const [marked, setMarked] = useState<number>();
  const [problem, setProblem] = useState<string>();

  const go = useMemo(() => {
    let wanted = { at: START, landing: 'top' as Landing };
    let isJumping = false;
    const fetchWanted = coalesce(async () => {
      const request = wanted;
      const input = { execution_id, at: request.at, each_side: eachSide.current };
      const fetched = await call(host, 'output.rows', input).catch(messageOf);
      if (request === wanted) isJumping = false;
      setProblem(typeof fetched === 'string' ? fetched : undefined);
      const view = scroller.current;
      if (typeof fetched === 'string' || view === null) return;
      keepingPlace(view, () =>
        flushSync(() => {
          setPage(fetched);
          if (request.landing === 'mark') setMarked(fetched.anchor);
        }),
      );
      if (request.landing !== 'keep') land(view, fetched.anchor, request.landing);
    });
    return (at: OutputPlace, landing: Landing): void => {
      if (landing === 'keep' && isJumping) return;
      isJumping = landing !== 'keep';
      wanted = { at, landing };
      fetchWanted();
    };
  }, [host, execution_id]);

  function fillIn(): void {
    const middle = scroller.current && rowInView(scroller.current, 1 / 2);
    if (page === undefined) return;
    const margin = MARGIN_SHARE * eachSide.current;
    const lacksEarlier = (page.rows[0]?.offset ?? 0) > 0 && (middle?.before ?? 0) < margin;
    const hasLater = page.end < Math.max(page.retained_bytes, execution.output_bytes);
    const lacksLater = hasLater && (middle?.after ?? 0) < margin;
    if (lacksEarlier || lacksLater)
      go(middle ? { offset: offsetOfRow(middle.row) } : START, 'keep');
  }

  return { scroller, page, coloured, marked, problem, go, fillIn };
}
