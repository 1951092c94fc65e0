import { KIB } from '@shared/limits';

export const BATCH_WINDOW_MS = 200;
export const MAX_LINE_CHARS = 2000;
/** Counts each line with its newline. The longest line fits, whatever its characters. */
export const MAX_BATCH_BYTES = 8 * KIB;

export const RATE_WINDOW_MS = 60_000;
export const MAX_EVENTS_PER_WINDOW = 100;
export const MAX_UNREAD_BYTES = 64 * KIB;
