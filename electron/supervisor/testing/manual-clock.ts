import type { Clock, Timer } from '../base/runtime/clock';

/** A clock that moves only when a test moves it. */
export class ManualClock implements Clock {
  private readonly timers = new Set<{ due: number; callback: () => void }>();

  private skewMs = 0;

  constructor(private time = Date.UTC(2030, 0, 1)) {}

  now(): number {
    return this.time + this.skewMs;
  }

  monotonic(): number {
    return this.time;
  }

  /** Sets the time of day forward or back, while no time passes. */
  jump(byMs: number): void {
    this.skewMs += byMs;
  }

  after(delayMs: number, callback: () => void): Timer {
    const timer = { due: this.time + delayMs, callback };
    this.timers.add(timer);
    return { cancel: () => this.timers.delete(timer) };
  }

  /** Fires the timers that fall due, in order, each at its own time. */
  advance(byMs: number): void {
    const target = this.time + byMs;
    for (;;) {
      const [next] = [...this.timers].sort((a, b) => a.due - b.due);
      if (next === undefined || next.due > target) break;
      this.timers.delete(next);
      this.time = Math.max(this.time, next.due);
      next.callback();
    }
    this.time = target;
  }
}
