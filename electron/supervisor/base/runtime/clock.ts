export interface Timer {
  cancel(): void;
}

/** The only source of time in the supervisor, so that tests can move it. */
export interface Clock {
  now(): number;
  /** Milliseconds from no fixed moment, for durations: setting the system's clock does not move it. */
  monotonic(): number;
  after(delayMs: number, callback: () => void): Timer;
}

/** Node fires a longer timeout at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(delayMs, callback): Timer {
    let timeout: NodeJS.Timeout;
    const arm = (remainingMs: number): void => {
      timeout =
        remainingMs > MAX_TIMEOUT_MS
          ? setTimeout(arm, MAX_TIMEOUT_MS, remainingMs - MAX_TIMEOUT_MS)
          : setTimeout(callback, remainingMs);
    };
    arm(delayMs);
    return { cancel: () => clearTimeout(timeout) };
  },
};
