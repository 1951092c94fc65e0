import { existsSync } from 'node:fs';
import type { Timer } from '../../base/runtime/clock';
import { type PresenceParts, RETIRE_AFTER_MS } from './presence';

export const IDLE_CHECK_MS = 60_000;

type IdleParts = Pick<PresenceParts, 'services' | 'sessions' | 'executions' | 'scope'>;

/**
 * Frees the processes and the temp folder of a session that is used with no client, as by
 * `watchdeck run`, once it has been idle for long or its workspace is gone. The session stays open.
 */
export class IdleSessions {
  /** When each session that may hold something was last used. */
  private readonly lastUse = new Map<string, number>();
  private readonly stopListening: () => void;
  private timer: Timer | undefined;

  constructor(private readonly parts: IdleParts) {
    const { sessions, services } = parts;
    for (const { id, automatic, closed_at, last_active_at } of sessions.recent()) {
      if (!automatic && closed_at === undefined) this.noteUse(id, last_active_at);
    }
    this.stopListening = services.bus.subscribe(({ event }) => {
      if (event.type === 'execution' && event.execution.state === 'finished') {
        this.noteUse(event.execution.session_id);
      } else if (event.type === 'session' && !event.session.automatic) {
        // Its client may just have left. `Presence` follows the sessions that a client made.
        if (event.session.client !== undefined) this.noteUse(event.session.id);
      }
    });
  }

  dispose(): void {
    this.stopListening();
    this.timer?.cancel();
  }

  private noteUse(sessionId: string, at = this.parts.services.clock.now()): void {
    if (!this.isUnattended(sessionId)) return;
    this.lastUse.set(sessionId, at);
    this.scheduleCheck();
  }

  private isUnattended(sessionId: string): boolean {
    const { sessions } = this.parts;
    return sessions.isOpen(sessionId) && !sessions.get(sessionId).connected;
  }

  private scheduleCheck(): void {
    this.timer ??= this.parts.services.clock.after(IDLE_CHECK_MS, () => {
      this.timer = undefined;
      for (const [id, usedAt] of this.lastUse) this.check(id, usedAt);
      if (this.lastUse.size > 0) this.scheduleCheck();
    });
  }

  private check(id: string, usedAt: number): void {
    const { sessions, executions, services, scope } = this.parts;
    // The end of its work, or its client's leaving, brings it back here.
    if (!this.isUnattended(id) || executions.allLive(id).length > 0) {
      this.lastUse.delete(id);
      return;
    }
    const isRecent = services.clock.now() - usedAt < RETIRE_AFTER_MS;
    if (isRecent && existsSync(sessions.get(id).workspace)) return;
    this.lastUse.delete(id);
    void scope.release(id);
  }
}
