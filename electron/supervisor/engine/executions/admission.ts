import { isDeepStrictEqual } from 'node:util';
import type { DecisionDraft } from '@shared/approval';
import { type Authority, tierSchema } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type {
  Answer,
  Authorizer,
  OpenQuestion,
  Question,
  Subject,
  Verdict,
} from '../permissions/verdict';
import type { Sandbox } from '../sandbox/sandbox';
import type { Ledger } from './ledger';
import type { LiveExecution } from './live-execution';

export interface AdmissionParts {
  authorizer: Authorizer;
  sandbox: Sandbox;
  ledger: Ledger;
}

const ACTIONS_BY_STRICTNESS: readonly Verdict['action'][] = ['allow', 'ask', 'deny'];

function reachOf({ confinement, tier }: Authority): number {
  return tierSchema.options.indexOf(confinement === 'none' ? 'danger-full-access' : tier);
}

function isStricter(now: Verdict, before: Verdict): boolean {
  const strictness = (verdict: Verdict): number => ACTIONS_BY_STRICTNESS.indexOf(verdict.action);
  if (strictness(now) > strictness(before)) return true;
  if (now.action === 'deny' || before.action === 'deny') return false;
  return reachOf(now.authority) < reachOf(before.authority);
}

function describeDenial({ reason, note }: DecisionDraft): string {
  return note ? `${reason} The operator's note: ${note}` : reason;
}

/** Takes one execution from its verdict to the queue, by way of a card where one is needed. */
export class Admission {
  /** Set while it is allowed to run. */
  authority: Authority | undefined;
  private question: OpenQuestion | undefined;

  constructor(
    private readonly live: LiveExecution,
    /** The request under its session's present settings. */
    private readonly subject: () => Subject,
    private verdict: Verdict,
    private readonly parts: AdmissionParts,
  ) {
    live.changed.on(() => live.isFinished && this.withdraw());
  }

  /** Acts on the first verdict, which the record already reflects. */
  begin(): void {
    if (this.verdict.action === 'allow') this.authority = this.verdict.authority;
    else this.follow(this.verdict);
  }

  /** Judges waiting work again. An approval stands while the question is the same. */
  rejudge(): void {
    const verdict = this.judge();
    const withoutDecision = ({ decision: _decision, ...rest }: Verdict): object => rest;
    if (isDeepStrictEqual(withoutDecision(verdict), withoutDecision(this.verdict))) return;
    this.withdraw();
    this.verdict = verdict;
    this.record(verdict);
  }

  /** Whether it runs with more than the present settings would give it. */
  holdsOlderAuthority(): boolean {
    return isStricter(this.judge(), this.verdict);
  }

  private judge(): Verdict {
    try {
      return this.parts.authorizer.judge(this.subject());
    } catch (error) {
      return {
        action: 'deny',
        decision: { verdict: 'deny', by: 'sandbox', reason: messageOf(error) },
      };
    }
  }

  /** Nothing runs on a decision that could not be written down. */
  private record(verdict: Verdict): void {
    try {
      this.parts.ledger.addDecision(this.live.record.execution_id, verdict.decision);
      this.follow(verdict);
    } catch (error) {
      const diagnostic = `The decision could not be recorded: ${messageOf(error)}`;
      this.live.settle({ ending: 'launch_failed', diagnostic });
    }
  }

  private follow(verdict: Verdict): void {
    this.authority = verdict.action === 'allow' ? verdict.authority : undefined;
    if (verdict.action === 'deny') {
      this.live.settle({ ending: 'denied', diagnostic: describeDenial(verdict.decision) });
      return;
    }
    const sandbox = this.parts.sandbox.report(verdict.authority);
    this.live.moveTo(verdict.action === 'allow' ? 'queued' : 'awaiting_approval', { sandbox });
    if (verdict.action === 'ask') this.ask(verdict);
  }

  private ask(question: Question): void {
    this.question = this.parts.authorizer.ask(this.subject(), question, (answer: Answer) => {
      this.question = undefined;
      this.record(answer);
    });
  }

  private withdraw(): void {
    this.question?.withdraw();
    this.question = undefined;
  }
}
