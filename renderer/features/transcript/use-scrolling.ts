import type { Row } from '@shared/transcript/rows';
import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { Selection } from '../../stores/navigation';
import {
  noteReadingPosition,
  type ReadingPosition,
  readingPosition,
  useJump,
} from '../../stores/reading';

export type RowVirtualizer = Virtualizer<HTMLElement, HTMLElement>;

const END_SLACK = 12;
/** Rows are measured as they come into view, so a jump takes a few frames to come to rest. */
const SETTLE_FRAMES = 4;
const HIGHLIGHT = { background: ['var(--selected)', 'var(--selected)', 'transparent'] };
const HIGHLIGHT_MS = 1600;
/** How long a section that was just opened may take to get its content. */
const OPENING_MS = 1000;

export function isAtEnd(scroller: Element): boolean {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= END_SLACK;
}

function indexOf(rows: readonly Row[], { rowKey, eventId }: ReadingPosition): number {
  const exact = rows.findIndex((row) => row.key === rowKey);
  return exact >= 0
    ? exact
    : Math.max(
        0,
        rows.findLastIndex((row) => row.eventId <= eventId),
      );
}

interface Scrolling {
  selection: Selection;
  rows: readonly Row[];
  virtualizer: RowVirtualizer;
  following: boolean;
  setFollowing(following: boolean): void;
}

interface ScrollHandlers {
  onScroll(): void;
  /** A section that the operator opens must stay where it is, not be pushed up by following. */
  holdStill(): void;
}

/**
 * Follows new rows only while the operator is at the end, notes where they are otherwise, and
 * makes the jumps that `useJump` asks for.
 */
export function useScrolling(scrolling: Scrolling): ScrollHandlers {
  const { selection, rows, virtualizer, following, setFollowing } = scrolling;
  const scroller = virtualizer.scrollElement;
  const jump = useJump((store) => store.jump);
  const lastTop = useRef(0);
  const stillUntil = useRef(0);
  const isHeld = (): boolean => performance.now() < stillUntil.current;

  function notePosition(follows: boolean): void {
    const top = scroller?.scrollTop ?? 0;
    const item = follows ? undefined : virtualizer.getVirtualItemForOffset(top);
    const row = item && rows[item.index];
    const position = row && { rowKey: row.key, eventId: row.eventId, offset: top - item.start };
    noteReadingPosition(selection, position);
  }

  function onScroll(): void {
    if (!scroller || jump) return;
    // Only a move upward leaves the end. Rows that grow must not pass for one.
    const follows =
      isAtEnd(scroller) || (following && !isHeld() && scroller.scrollTop >= lastTop.current);
    lastTop.current = scroller.scrollTop;
    setFollowing(follows);
    notePosition(follows);
  }

  const keepAtEnd = useEffectEvent(() => {
    if (!scroller || useJump.getState().jump) return;
    const movedUp = scroller.scrollTop < lastTop.current - END_SLACK && !isAtEnd(scroller);
    if (following && !movedUp && !isHeld()) {
      scroller.scrollTop = scroller.scrollHeight;
      lastTop.current = scroller.scrollTop;
    } else onScroll();
  });

  const scrollTo = useEffectEvent((position: ReadingPosition | undefined) => {
    if (!scroller) return;
    const start = position && virtualizer.measurementsCache[indexOf(rows, position)]?.start;
    scroller.scrollTop =
      position && start !== undefined ? start + position.offset : scroller.scrollHeight;
    lastTop.current = scroller.scrollTop;
  });

  const forgetPosition = useEffectEvent(() => notePosition(true));

  useLayoutEffect(() => {
    const to = readingPosition(selection);
    if (to && !useJump.getState().jump) useJump.setState({ jump: { to, purpose: 'return' } });
  }, [selection]);

  const height = virtualizer.getTotalSize();
  const viewHeight = virtualizer.scrollRect?.height;
  useLayoutEffect(() => keepAtEnd(), [height, viewHeight, scroller, jump]);

  useEffect(() => {
    if (!jump) return undefined;
    const { to, purpose } = jump;
    stillUntil.current = 0;
    setFollowing(to === undefined);
    if (to === undefined) forgetPosition();
    let frame = 0;
    function settle(frames: number): void {
      scrollTo(to);
      if (frames > 0) {
        frame = requestAnimationFrame(() => settle(frames - 1));
        return;
      }
      const header = to && purpose !== 'return' ? document.getElementById(to.rowKey) : null;
      header?.animate(HIGHLIGHT, HIGHLIGHT_MS);
      if (purpose === 'focus') header?.focus({ preventScroll: true });
      useJump.setState({ jump: undefined });
    }
    settle(SETTLE_FRAMES);
    return () => cancelAnimationFrame(frame);
  }, [jump, setFollowing]);

  function holdStill(): void {
    stillUntil.current = performance.now() + OPENING_MS;
  }

  return { onScroll, holdStill };
}
