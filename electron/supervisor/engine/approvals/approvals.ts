import { executionIdOfAction } from '@shared/action';
import type { Decision, DecisionDraft } from '@shared/approval';
import { DecisionStore } from '../../base/history/decision-store';
import type { ActionRequest, Answer, Verdict } from '../permissions/verdict';
import type { AskerParts } from './asker';
import { Asker } from './asker';
import { Inbox } from './inbox';
import { InboxItems } from './inbox-items';
import type { VerdictListener } from './pending-action';
import { PendingAction } from './pending-action';

/** The one way to ask. For every kind of action it judges, records, asks, times out and judges again. */
export class Approvals {
  readonly inbox: Inbox;
  readonly items: InboxItems;
  private readonly asker: Asker;
  private readonly decisions: DecisionStore;
  private readonly pending = new Set<PendingAction>();

  constructor(private readonly parts: Omit<AskerParts, 'inbox'>) {
    this.inbox = new Inbox(parts.services);
    this.items = new InboxItems(parts.services);
    this.asker = new Asker({ ...parts, inbox: this.inbox });
    this.decisions = new DecisionStore(parts.services.database);
  }

  /** Resolves to the recorded answer. An abort withdraws the card, and rejects. */
  async request(request: ActionRequest, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const first = request.judge();
    this.record(request, first.decision);
    if (first.action !== 'ask') return first;
    return new Promise((resolve, reject) => {
      const close = (): void => {
        signal.removeEventListener('abort', abort);
        this.close(pending);
      };
      const failed = (error: unknown): void => {
        close();
        reject(error);
      };
      const decided = (verdict: Verdict): void => {
        if (verdict.action === 'ask') return;
        close();
        resolve(verdict);
      };
      const abort = (): void => failed(signal.reason);
      const pending = this.open(request, first, { decided, failed });
      signal.addEventListener('abort', abort);
      pending.follow(first);
    });
  }

  /**
   * For an action that may wait after it is allowed, as a queued command does. The caller records
   * and follows the first verdict. The action is judged again until it is closed.
   */
  open(request: ActionRequest, first: Verdict, listener: VerdictListener): PendingAction {
    const pending = new PendingAction(request, first, listener, {
      clock: this.parts.services.clock,
      asker: this.asker,
      record: (decision): void => this.record(request, decision),
    });
    this.pending.add(pending);
    return pending;
  }

  close(pending: PendingAction): void {
    this.pending.delete(pending);
    pending.withdraw();
  }

  record(
    { action, sessionId }: Pick<ActionRequest, 'action' | 'sessionId'>,
    decision: DecisionDraft,
  ): void {
    const at = this.parts.services.clock.now();
    const execution_id = executionIdOfAction(action);
    this.decisions.add(sessionId, { ...decision, action, execution_id, at });
  }

  decisionsOn(executionId: string): Decision[] {
    return this.decisions.ofExecution(executionId);
  }

  /** Judges what waits again, after a change of settings, rules or configuration. */
  rejudge(sessionId?: string): void {
    for (const pending of this.pending) {
      if (sessionId === undefined || sessionId === pending.request.sessionId) pending.rejudge();
    }
  }

  dispose(): void {
    for (const pending of this.pending) this.close(pending);
    this.asker.dispose();
  }
}
