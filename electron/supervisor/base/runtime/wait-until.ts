import type { Clock } from './clock';
import type { Emitter } from './emitter';

export interface WaitBounds {
  clock: Clock;
  /** When to give up, by `clock`. */
  deadline: number;
  signal?: AbortSignal;
}

/** Resolves once `isMet` holds after a change, or at the deadline, or on an abort. */
export function waitUntil<Value>(
  isMet: () => boolean,
  changes: Emitter<Value>,
  { clock, deadline, signal }: WaitBounds,
): Promise<void> {
  if (isMet() || signal?.aborted || clock.now() >= deadline) return Promise.resolve();
  return new Promise((resolve) => {
    const finish = (): void => {
      timer.cancel();
      stopListening();
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = clock.after(deadline - clock.now(), finish);
    const stopListening = changes.on(() => isMet() && finish());
    signal?.addEventListener('abort', finish);
  });
}
