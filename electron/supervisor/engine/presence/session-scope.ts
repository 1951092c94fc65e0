import { messageOf } from '@shared/errors';
import type { Session } from '@shared/session';
import type { Services } from '../../base/services';
import type { Executions } from '../executions/executions';
import type { Ledger } from '../executions/ledger';
import type { Sessions } from '../sessions/sessions';

/** Something that sessions hold. It is named by kind, as some of it outlives a restart on the disk. */
export interface SessionHolding {
  /** Frees what an open session gets again when it needs it. Nothing of the session runs by then. */
  release?(sessionId: string): unknown;
  /** Frees what ends with the session, even while its durable jobs go on. */
  forgetSession?(sessionId: string): unknown;
}

export interface SessionScopeParts {
  services: Services;
  sessions: Sessions;
  executions: Executions;
  ledger: Ledger;
}

/** All that a session has to free, and the one way to close a session. */
export class SessionScope {
  private readonly holdings: SessionHolding[] = [];

  constructor(private readonly parts: SessionScopeParts) {
    parts.ledger.settling.on(({ durable, session_id }) => {
      // Deferred, so that a recovery has found every job of the session by then.
      if (durable) queueMicrotask(() => void this.releaseIfOver(session_id));
    });
  }

  add(...holdings: SessionHolding[]): void {
    this.holdings.push(...holdings);
  }

  /** Answers once its processes are gone. Durable jobs go on, and keep its temp folder until they end. */
  async close(id: string): Promise<Session> {
    const { sessions, executions } = this.parts;
    const session = sessions.markClosed(id);
    const others = executions
      .allLive(id)
      .filter(({ record }) => !record.durable || record.state !== 'running');
    await executions.stopAll(others, 'Its session was closed.');
    await this.forget(id);
    await this.releaseIfOver(id);
    return session;
  }

  async forget(id: string): Promise<void> {
    await Promise.all(this.holdings.map((holding) => holding.forgetSession?.(id)));
  }

  /** Never rejects: the operator is told of what could not be freed. */
  async release(id: string): Promise<void> {
    try {
      await Promise.all(this.holdings.map(async (holding) => holding.release?.(id)));
    } catch (error) {
      const text = `The temp folder or the helpers of session ${id} could not be removed: ${messageOf(error)}`;
      this.parts.services.alerts.raise({ id: `release-${id}`, severity: 'warning', text });
    }
  }

  private async releaseIfOver(id: string): Promise<void> {
    const { sessions, executions } = this.parts;
    if (!sessions.isOpen(id) && executions.allLive(id).length === 0) await this.release(id);
  }
}
