import { create } from 'zustand';
import type { Selection } from './navigation';

/** A place in a transcript, by its row, so that it holds while rows come, go and change height. */
export interface ReadingPosition {
  rowKey: string;
  eventId: number;
  /** How many pixels of the row are above the top of the view. */
  offset: number;
}

export interface Jump {
  /** Undefined for the end. */
  to: ReadingPosition | undefined;
  /** `show` highlights the row, and `focus` also moves the keyboard there. */
  purpose: 'return' | 'show' | 'focus';
}

/** A scroll that the transcript is asked to make, until it has made it. */
export const useJump = create<{ jump: Jump | undefined }>(() => ({ jump: undefined }));

const positions = new Map<string, ReadingPosition>();

export function selectionKey({ host, sessionId, owner }: Selection): string {
  return `${host} ${sessionId} ${owner ?? ''}`;
}

/** Undefined while the operator is at the end. */
export function readingPosition(selection: Selection): ReadingPosition | undefined {
  return positions.get(selectionKey(selection));
}

export function noteReadingPosition(
  selection: Selection,
  position: ReadingPosition | undefined,
): void {
  if (position) positions.set(selectionKey(selection), position);
  else positions.delete(selectionKey(selection));
}
