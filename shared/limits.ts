/** Limits of size and time that more than one layer must agree on. */

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

export const MAX_COMMAND_BYTES = MIB;
export const MAX_INPUT_BYTES = MIB;
export const MAX_LABEL_CHARS = 2000;
/** Holds the largest command even when JSON escapes every byte of it. */
export const MAX_FRAME_BYTES = 8 * MIB;
export const DEFAULT_OUTPUT_LIMIT_BYTES = 64 * MIB;
export const MAX_READ_BYTES = MIB;

/** The largest result that every known agent client passes to its model uncut. */
export const MAX_RESULT_BYTES = 40_000;
/** Claude Code cuts an error result here. */
export const MAX_ERROR_RESULT_BYTES = 10_000;
/** How much of a result is output; the rest is kept for facts, hints and notices. */
export const RESULT_OUTPUT_BYTES = 28_000;
/** The most of one stream that `shell` would give. `MAX_RESULT_BYTES` is reached first. */
export const SHELL_STREAM_CHARS = 50_000;
/** How much of an execution's latest output the window shows in its row. */
export const PREVIEW_BYTES = 16 * KIB;

/** Most clients give up on a call after a minute. */
export const DEFAULT_CALL_BUDGET_MS = 45_000;
export const YIELD_MS = { min: 250, max: 30_000, bash: 10_000, poll: 5000, input: 250 } as const;
export const POLL_RETENTION_MS = 60_000;
export const KILL_GRACE_MS = 2000;

export const DEFAULT_MAX_RUNNING = 64;
export const MAX_WAITING_PER_SESSION = 1000;
