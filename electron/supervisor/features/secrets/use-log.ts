import { messageOf } from '@shared/errors';
import type { Approvals } from '../../engine/approvals/approvals';
import type { LiveExecution } from '../../engine/executions/live-execution';

/** Of uses, and of failures. A package install makes thousands of requests. */
const MAX_LISTED = 500;
const MAX_HINTS = 3;
const MAX_SUBJECT_CHARS = 300;

/** The grant does not reach that far. */
export class Refusal extends Error {}

/** Writes what one execution did with its secrets into the audit trail. */
export class UseLog {
  private readonly counts = { allow: 0, deny: 0 };
  private readonly hinted = new Set<string>();

  constructor(
    private readonly live: LiveExecution,
    private readonly approvals: Pick<Approvals, 'record'>,
    private readonly mask: (text: string) => string,
  ) {}

  /** Throws where it cannot be written down, and the secret must then stay unused. */
  used(sentence: string): void {
    this.counts.allow += 1;
    if (this.counts.allow <= MAX_LISTED)
      this.record('allow', sentence.slice(0, 2 * MAX_SUBJECT_CHARS));
  }

  /** Gives the reason in whole sentences. Clients show little of it, so it also becomes a hint. */
  failed(subject: string, error: unknown): string {
    const outcome = error instanceof Refusal ? 'was refused' : 'failed';
    const cause = this.mask(messageOf(error));
    const reason = `${this.mask(subject).slice(0, MAX_SUBJECT_CHARS)} ${outcome}. ${cause}`;
    this.counts.deny += 1;
    try {
      if (this.counts.deny <= MAX_LISTED) this.record('deny', reason);
    } catch {
      // Nothing was sent, and the command still hears why.
    }
    if (this.hinted.size < MAX_HINTS && !this.hinted.has(cause)) {
      this.hinted.add(cause);
      this.live.amend({ hints: [...this.live.record.hints, { kind: 'secret', text: reason }] });
    }
    return reason;
  }

  /** Counts what was too much to list. */
  close(): void {
    for (const verdict of ['allow', 'deny'] as const) {
      const unlisted = this.counts[verdict] - MAX_LISTED;
      if (unlisted > 0) this.record(verdict, `And ${unlisted} more requests for its secrets.`);
    }
  }

  private record(verdict: 'allow' | 'deny', reason: string): void {
    const { execution_id, session_id: sessionId } = this.live.record;
    const action = { kind: 'use_secret', execution_id } as const;
    this.approvals.record(
      { action, sessionId },
      { verdict, by: 'sandbox', reason: this.mask(reason) },
    );
  }
}
