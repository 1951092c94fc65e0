import { ManualClock } from '../../../testing/manual-clock';

/** A manual clock whose time can also change while its timers stand still, as in sleep. */
export class WallClock extends ManualClock {
  private offset = 0;

  override now(): number {
    return super.now() + this.offset;
  }

  jump(byMs: number): void {
    this.offset += byMs;
  }
}
