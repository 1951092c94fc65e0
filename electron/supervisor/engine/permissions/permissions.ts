import { NO_GRANTS } from '@shared/boundary';
import type { Explanation } from '@shared/rule';
import type { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import { loadShellParser } from '../../base/shell-syntax/parser';
import { spell } from '../../base/shell-syntax/script';
import type { Sandbox } from '../sandbox/sandbox';
import { readApproval } from './acceptance';
import { Case } from './case';
import { Judge } from './judge';
import { findRestriction } from './restrictions';
import { RuleBook } from './rule-book';
import { NO_SECRETS, type SecretNeeds } from './secret-needs';
import { allowingRule, hasSideEffect, isProvenReadOnly } from './step-coverage';
import type { ActionRequest, Subject, Verdict } from './verdict';

/** Judges commands by the mode, the tier and the rules. */
export class Permissions {
  readonly rules: RuleBook;
  /** A rule or a profile has changed. */
  readonly changed: Emitter;
  /** Set by the feature that holds the secrets. */
  secrets: SecretNeeds = NO_SECRETS;

  private constructor(
    private readonly services: Services,
    private readonly sandbox: Pick<Sandbox, 'health'>,
  ) {
    this.rules = new RuleBook(services);
    this.changed = this.rules.changed;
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

  /** The request to run a command or evaluate code. `subject` gives it under the present settings. */
  requestFor(subject: () => Subject): ActionRequest {
    const { executionId, kind, session } = subject();
    const isEval = kind === 'live_eval' || kind === 'batch_eval';
    return {
      action: { kind: isEval ? 'evaluate' : 'run', execution_id: executionId },
      sessionId: session.id,
      judge: () => this.judge(subject()),
      accept: (question, approval) => readApproval(question, approval, this.caseOf(subject())),
    };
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
    this.rules.dispose();
  }

  caseOf(subject: Subject): Case {
    return new Case(subject, this.rules.inForce(subject.session), this.services, this.secrets);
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
}
