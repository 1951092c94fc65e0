import { NO_GRANTS } from '@shared/boundary';
import type { Explanation } from '@shared/rule';
import type { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import { loadShellParser } from '../../base/shell-syntax/parser';
import { spell } from '../../base/shell-syntax/script';
import { Inbox } from '../approvals/inbox';
import { type Review, Reviewer } from '../approvals/reviewer';
import type { Sandbox } from '../sandbox/sandbox';
import { readApproval } from './acceptance';
import { Case } from './case';
import { decide, Judge } from './judge';
import { findRestriction } from './restrictions';
import { RuleBook } from './rule-book';
import { allowingRule, hasSideEffect, isProvenReadOnly } from './step-coverage';
import type { Answer, Authorizer, OpenQuestion, Question, Subject, Verdict } from './verdict';

/** The reviewer's answer, where it is one that the reviewer may give. */
function answerOf({ decision, reason }: Review, { authority, card }: Question): Answer | undefined {
  if (decision === 'deny') {
    const denial = `Automatic review denied it: ${reason}`;
    return { action: 'deny', decision: { verdict: 'deny', by: 'reviewer', reason: denial } };
  }
  if (decision === 'ask' || !card.confined) return undefined;
  const allowed = decide('allow', 'reviewer', `Automatic review allowed it: ${reason}`, authority);
  return { action: 'allow', authority, decision: { ...allowed, scope: 'once' } };
}

/** Decides what runs: by the mode, the tier and the rules, and failing those by asking. */
export class Permissions implements Authorizer {
  readonly inbox: Inbox;
  readonly rules: RuleBook;
  /** A rule or a profile has changed. */
  readonly changed: Emitter;
  private readonly reviewer: Reviewer;

  private constructor(
    private readonly services: Services,
    private readonly sandbox: Pick<Sandbox, 'health'>,
  ) {
    this.inbox = new Inbox(services);
    this.rules = new RuleBook(services);
    this.changed = this.rules.changed;
    this.reviewer = new Reviewer(services);
  }

  static async create(services: Services, sandbox: Pick<Sandbox, 'health'>): Promise<Permissions> {
    await loadShellParser();
    return new Permissions(services, sandbox);
  }

  judge(subject: Subject): Verdict {
    const facts = this.caseOf(subject);
    const verdict = this.verdictOn(facts);
    this.rules.recordUse([...facts.used]);
    return verdict;
  }

  ask(subject: Subject, question: Question, onAnswer: (answer: Answer) => void): OpenQuestion {
    const settings = this.services.config.current.reviewer;
    if (settings === undefined || !this.rules.policy.trusted)
      return this.askOperator(subject, question, onAnswer);
    const { workspace, mode, tier } = subject.session;
    let card: OpenQuestion | undefined;
    const cancel = this.reviewer.review(
      settings,
      { ...question.card, workspace, mode, tier },
      (review) => {
        const answer = answerOf(review, question);
        if (answer) return onAnswer(answer);
        const opinion =
          review.decision === 'allow' ? 'it cannot allow what runs with no sandbox' : review.reason;
        const warnings = [
          ...question.card.warnings,
          `Automatic review left this to you: ${opinion}`,
        ];
        card = this.askOperator(
          subject,
          { ...question, card: { ...question.card, warnings } },
          onAnswer,
        );
      },
    );
    return { withdraw: () => (card ? card.withdraw() : cancel()) };
  }

  /** What `judge` would say, and why, with no effect. */
  explain(subject: Subject): Explanation {
    const facts = this.caseOf(subject);
    const verdict = this.verdictOn(facts);
    const authority = verdict.action === 'deny' ? undefined : verdict.authority;
    const commands = facts.steps
      .filter((step) => step.words.length > 0)
      .map((step) => ({
        command: spell(step.words),
        read_only: !step.transparent && !hasSideEffect(step) && isProvenReadOnly(step, facts),
        rule:
          findRestriction(facts, 'deny', 'yes', [step])?.rule ??
          findRestriction(facts, 'ask', 'yes', [step])?.rule ??
          allowingRule(step, facts),
      }));
    return {
      verdict: verdict.action,
      reason: verdict.decision.reason,
      confined: authority?.confinement === 'kernel',
      grants: authority?.grants ?? NO_GRANTS,
      commands,
      unreadable: facts.script.unreadable,
    };
  }

  forgetSession(sessionId: string): void {
    this.rules.forgetSession(sessionId);
  }

  dispose(): void {
    this.reviewer.dispose();
    this.rules.dispose();
  }

  private caseOf(subject: Subject): Case {
    return new Case(subject, this.rules.inForce(subject.session), this.services);
  }

  private verdictOn(facts: Case): Verdict {
    const { config } = this.services;
    const { policy } = this.rules;
    return new Judge(facts, {
      health: this.sandbox.health,
      bestEffort: config.current.best_effort,
      trusted: config.trusted && policy.trusted,
      policy: policy.current,
    }).verdict();
  }

  private askOperator(
    subject: Subject,
    question: Question,
    onAnswer: (answer: Answer) => void,
  ): OpenQuestion {
    return this.inbox.open(question.card, {
      prepareApproval: (approval) => {
        const { answer, rules } = readApproval(question, approval, this.caseOf(subject));
        return () => {
          // New rules have the open cards judged again, so this one is answered first.
          onAnswer(answer);
          if (rules.length > 0) this.rules.add(rules);
        };
      },
      onDenial: (note) => {
        const reason = 'The operator denied it.';
        onAnswer({ action: 'deny', decision: { verdict: 'deny', by: 'operator', reason, note } });
      },
    });
  }
}
