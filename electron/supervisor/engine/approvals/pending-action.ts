import { isDeepStrictEqual } from 'node:util';
import type { DecisionDraft } from '@shared/approval';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Clock, Timer } from '../../base/runtime/clock';
import { deny } from '../permissions/judge';
import type { ActionRequest, Answer, Question, Verdict } from '../permissions/verdict';
import type { Asker } from './asker';
import type { OpenQuestion } from './inbox';

export interface VerdictListener {
  /** Hears each verdict once it is recorded. If it throws, the verdict counts as not recorded. */
  decided(verdict: Verdict): void;
  /** A decision could not be written down, so nothing may go ahead on it. */
  failed(error: WatchdeckError): void;
}

export interface PendingParts {
  clock: Clock;
  asker: Asker;
  record(decision: DecisionDraft): void;
}

function withoutDecision({ decision: _decision, ...rest }: Verdict): object {
  return rest;
}

/** One action, from its first verdict until it goes ahead or is given up. */
export class PendingAction {
  private question: OpenQuestion | undefined;
  private timeout: Timer | undefined;
  /** Fixed by the first card, so that judging again gives no more time. */
  private expiresAt: number | undefined;

  constructor(
    readonly request: ActionRequest,
    /** The latest verdict of the settings. An answer to a card does not replace it. */
    private judged: Verdict,
    private readonly listener: VerdictListener,
    private readonly parts: PendingParts,
  ) {}

  /** Acts on a verdict that is already recorded. */
  follow(verdict: Verdict): void {
    this.listener.decided(verdict);
    if (verdict.action === 'ask') this.ask(verdict);
  }

  /** Judges it under the present settings. An approval stands while the question is the same. */
  rejudge(): void {
    const verdict = this.judge();
    if (isDeepStrictEqual(withoutDecision(verdict), withoutDecision(this.judged))) return;
    this.judged = verdict;
    this.decide(verdict);
  }

  /** What the settings said when it was last judged, and what they would say now. */
  compare(): { before: Verdict; now: Verdict } {
    return { before: this.judged, now: this.judge() };
  }

  /** Closes its card, if it has one. */
  withdraw(): void {
    this.timeout?.cancel();
    this.question?.withdraw();
    this.question = undefined;
  }

  private judge(): Verdict {
    try {
      return this.request.judge();
    } catch (error) {
      return deny('sandbox', messageOf(error));
    }
  }

  private decide(verdict: Verdict): void {
    this.withdraw();
    try {
      this.parts.record(verdict.decision);
      this.follow(verdict);
    } catch (error) {
      const message = `The decision could not be recorded: ${messageOf(error)}`;
      this.listener.failed(new WatchdeckError('not_recorded', message));
    }
  }

  private ask(question: Question): void {
    const { clock, asker } = this.parts;
    const { timeoutMs } = this.request;
    let { card } = question;
    // A refusal names what was refused, as the question did.
    const settle = (answer: Answer): void => {
      const { grants = question.decision.grants } = answer.decision;
      this.decide({ ...answer, decision: { ...answer.decision, grants } });
    };
    if (timeoutMs !== undefined) {
      this.expiresAt ??= clock.now() + timeoutMs;
      card = { ...card, expires_at: this.expiresAt };
      const timedOut = deny('timeout', `Nobody answered its card within ${timeoutMs / 1000} s.`);
      this.timeout = clock.after(this.expiresAt - clock.now(), () => settle(timedOut));
    }
    this.question = asker.ask(this.request, { ...question, card }, settle);
  }
}
