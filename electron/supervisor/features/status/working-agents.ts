import type { Session } from '@shared/session';
import type { Timer } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import type { WakeUps } from '../../engine/mailbox/wake-ups';

/** How long an agent that does not tell is taken to work, after a wake-up and each call that follows. */
export const PRESUMED_TURN_MS = 120_000;

/** Knows whether any agent is in the middle of a turn. */
export class WorkingAgents {
  readonly changed = new Emitter();
  /** The sessions whose clients tell their state, each with whether that is `working`. */
  private readonly told = new Map<string, boolean>();
  private readonly presumed = new Map<string, Timer>();

  constructor(
    private readonly services: Services,
    wakeUps: WakeUps,
  ) {
    services.bus.subscribe(({ event }) => {
      if (event.type === 'session') this.follow(event.session);
    });
    wakeUps.woken.on((sessionId) => {
      if (!this.told.has(sessionId)) this.presume(sessionId);
    });
  }

  get any(): boolean {
    return this.presumed.size > 0 || [...this.told.values()].includes(true);
  }

  dispose(): void {
    for (const timer of this.presumed.values()) timer.cancel();
  }

  private follow({ id, agent_state = 'unknown', closed_at }: Session): void {
    const before = this.any;
    const isOver = closed_at !== undefined || agent_state === 'gone';
    if (isOver || agent_state === 'unknown') this.told.delete(id);
    else this.told.set(id, agent_state === 'working');

    if (isOver || this.told.has(id)) this.stopPresuming(id);
    else if (this.presumed.has(id)) this.presume(id);
    if (this.any !== before) this.changed.emit();
  }

  private presume(sessionId: string): void {
    this.stopPresuming(sessionId);
    const timer = this.services.clock.after(PRESUMED_TURN_MS, () => {
      this.presumed.delete(sessionId);
      this.changed.emit();
    });
    this.presumed.set(sessionId, timer);
    this.changed.emit();
  }

  private stopPresuming(sessionId: string): void {
    this.presumed.get(sessionId)?.cancel();
    this.presumed.delete(sessionId);
  }
}
