import { RULES_TOPIC } from '@shared/api/permissions';
import type { Client, Session } from '@shared/session';
import type { SessionKeyStore } from '../../base/history/session-key-store';
import type { Timer } from '../../base/runtime/clock';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { Executions } from '../executions/executions';
import type { LiveExecution } from '../executions/live-execution';
import type { Sessions } from '../sessions/sessions';
import type { Transcript } from '../sessions/transcript';
import type { SessionScope } from './session-scope';

export const RECONNECT_GRACE_MS = 30_000;
/** Long enough for a break, after which a resumed conversation still finds its temp files. */
export const RETIRE_AFTER_MS = 60 * 60_000;

export interface PresenceParts {
  services: Services;
  sessions: Sessions;
  transcript: Transcript;
  keys: SessionKeyStore;
  executions: Executions;
  scope: SessionScope;
}

/** A client's launch, bridges and hooks each know a part of the truth about it. */
function combine(known: Client, arriving: Client): Client {
  return {
    ...known,
    ...arriving,
    own_shell: known.own_shell === 'off' ? 'off' : arriving.own_shell,
    confined: known.confined === true && arriving.confined === true,
    wake: known.wake === 'push' ? 'push' : arriving.wake,
  };
}

/** What somebody else waits for, such as a `watchdeck run`, does not end with a client. */
function isUnattended(live: LiveExecution): boolean {
  return !live.isInForeground;
}

/** Knows which sessions have a client, and tidies up after a client that has left. */
export class Presence {
  private readonly connections = new Map<string, number>();
  /** For each session whose client is away, the next step of tidying. */
  private readonly timers = new Map<string, Timer>();
  private isDisposed = false;

  constructor(private readonly parts: PresenceParts) {
    for (const { id, automatic, closed_at, last_active_at } of parts.sessions.recent()) {
      if (automatic && closed_at === undefined) this.startGrace(id, last_active_at);
    }
  }

  /** Gives the function to call when this client leaves. */
  arrive(sessionId: string, arriving: Client): () => void {
    const { sessions } = this.parts;
    this.cancelTimer(sessionId);
    this.connections.set(sessionId, (this.connections.get(sessionId) ?? 0) + 1);
    const { connected, client: known } = sessions.get(sessionId);
    const client = connected && known !== undefined ? combine(known, arriving) : arriving;
    sessions.update(sessionId, { connected: true, client, ...(!connected && { archived: false }) });
    return () => this.leave(sessionId);
  }

  /** Removes a session that a client's arrival made, where it has gone and nothing happened. */
  discardIfBlank(sessionId: string): boolean {
    const { sessions, transcript, scope } = this.parts;
    const { automatic, connected } = sessions.get(sessionId);
    if (!automatic || connected || !transcript.isEmpty(sessionId)) return false;
    this.cancelTimer(sessionId);
    this.tidy(scope.forget(sessionId));
    sessions.remove(sessionId);
    return true;
  }

  dispose(): void {
    this.isDisposed = true;
    for (const timer of this.timers.values()) timer.cancel();
  }

  private leave(sessionId: string): void {
    if (this.isDisposed) return;
    const { executions, sessions, services } = this.parts;
    const remaining = (this.connections.get(sessionId) ?? 1) - 1;
    if (remaining > 0) {
      this.connections.set(sessionId, remaining);
      return;
    }
    this.connections.delete(sessionId);
    const asking = executions
      .allLive(sessionId)
      .filter(({ record }) => record.state === 'awaiting_approval');
    // By then the client's own calls have let go of their cards.
    setImmediate(() => this.withdraw(asking));
    this.startGrace(sessionId, services.clock.now());
    services.database.attempt(() => sessions.update(sessionId, { connected: false }));
    // A client's own rules are listed for as long as it is there.
    if (sessions.get(sessionId).guards)
      services.bus.publish({ type: 'changed', topic: RULES_TOPIC });
  }

  private withdraw(asking: LiveExecution[]): void {
    if (this.isDisposed) return;
    const diagnostic = 'Its agent left before the card was answered.';
    void this.parts.executions.stopAll(asking.filter(isUnattended), diagnostic);
  }

  private startGrace(sessionId: string, leftAt: number): void {
    const { executions, services } = this.parts;
    this.schedule(sessionId, RECONNECT_GRACE_MS, () => {
      const abandoned = executions
        .allLive(sessionId)
        .filter((live) => isUnattended(live) && !live.record.durable);
      void executions.stopAll(abandoned, 'Its agent left and did not come back.');
      services.database.attempt(() => {
        if (!this.discardIfBlank(sessionId)) this.retireAt(sessionId, leftAt + RETIRE_AFTER_MS);
      });
    });
  }

  private retireAt(sessionId: string, due: number): void {
    const { sessions, executions, services } = this.parts;
    if (!sessions.get(sessionId).automatic) return;
    const hasJob = (): boolean =>
      executions.allLive(sessionId).some(({ record }) => record.durable);
    // A job may leave its results in the temp folder, so a whole period must pass without one.
    const hadJob = hasJob();
    this.schedule(sessionId, Math.max(0, due - services.clock.now()), () => {
      if (hadJob || hasJob()) this.retireAt(sessionId, services.clock.now() + RETIRE_AFTER_MS);
      else services.database.attempt(() => this.retire(sessions.get(sessionId)));
    });
  }

  /** Its history stays. It stays open too, if a conversation can come back to it. */
  private retire({ id, archived }: Session): void {
    const { sessions, keys, scope } = this.parts;
    if (!archived) sessions.update(id, { archived: true });
    this.tidy(keys.isResumable(id) ? scope.release(id) : scope.close(id));
  }

  private tidy(work: Promise<unknown>): void {
    work.catch((error: unknown) => log.error('A session could not be put away.', error));
  }

  private schedule(sessionId: string, delayMs: number, step: () => void): void {
    const timer = this.parts.services.clock.after(delayMs, () => {
      this.timers.delete(sessionId);
      step();
    });
    this.timers.set(sessionId, timer);
  }

  private cancelTimer(sessionId: string): void {
    this.timers.get(sessionId)?.cancel();
    this.timers.delete(sessionId);
  }
}
