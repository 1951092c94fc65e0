import { tmpdir } from 'node:os';
import type { CommandCard, DecisionDraft, RememberOffer } from '@shared/approval';
import { type Authority, NO_GRANTS, type SandboxHealth } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { PermissionRequest } from '@shared/execution';
import { describeGrants } from '@shared/rule';
import { runsDirect, type Session } from '@shared/session';
import { checkUnmoved, realPathOf } from '../sandbox/real-path';
import type { Case } from './case';
import { clientObjection } from './client-rules';
import { type Standing, standingInEdits, standingWhenStrict } from './command-policy';
import { isEmpty, secretsField } from './grant-sets';
import type { Policy } from './policy-file';
import { nameProfile, nearMiss, type Reach, reachOf, rememberedBypass } from './reach';
import { offerBypass, offerRules } from './remembering';
import { denialOf, doubtOf, nameRule } from './restrictions';
import { scanRefusal } from './static-scan';
import { isDestructive } from './step-coverage';
import type { Answer, Verdict } from './verdict';
import { warningsFor } from './warnings';

const NO_REACH: Reach = { wanted: NO_GRANTS, missing: NO_GRANTS, grants: NO_GRANTS, profiles: [] };
const UNTRUSTED = 'The configuration is invalid, so your rules are unknown and every command asks.';

/** What holds for every command at this moment. */
export interface Conditions {
  health: SandboxHealth;
  bestEffort: boolean;
  /** False while the configuration or the policy file has never been read. */
  trusted: boolean;
  policy: Policy;
}

function checkRequest(requested: PermissionRequest | undefined): void {
  if (!requested?.bypass) return;
  if (!requested.justification?.trim()) {
    throw new WatchdeckError(
      'invalid_input',
      'require_escalated needs a justification. Say why grants are not enough.',
    );
  }
  if (requested.network !== false || requested.read.length + requested.write.length > 0) {
    throw new WatchdeckError(
      'invalid_input',
      'A bypass cannot be mixed with grants. Ask for one or the other.',
    );
  }
}

/** Why a person is asked. The audit trail keeps both parts. */
interface Grounds {
  /** The reach that is asked for, which a card lists in its own way. */
  need?: string;
  cause?: string | undefined;
}

/** Reaches the verdict on one case. It stores nothing, so it also serves to explain a command. */
export class Judge {
  private readonly session: Session;
  /** A reason to ask that no remembered approval can settle. */
  private doubt: string | undefined;

  constructor(
    private readonly facts: Case,
    private readonly conditions: Conditions,
  ) {
    this.session = facts.subject.session;
  }

  verdict(): Verdict {
    const { facts, conditions, session } = this;
    const { requested, kind } = facts.subject;
    checkRequest(requested);
    const denial = denialOf(facts, conditions.policy);
    if (denial) return deny('rule', denial);
    const objection = clientObjection(facts);
    if (objection?.action === 'deny') return deny('rule', objection.reason);
    const doubt = conditions.trusted ? doubtOf(facts, conditions.policy) : UNTRUSTED;
    this.doubt = doubt ?? objection?.reason;

    if (facts.subject.startsAgent) return this.judgeAgentStart();
    if (runsDirect(session) && (session.mode === 'full-access' || kind !== 'live_eval')) {
      return this.judgeDirect();
    }
    if (kind === 'live_eval') {
      const need = 'Live Eval always needs your approval.';
      return this.ask('live_eval', this.unconfined(), 'mode', { need });
    }
    const mayScan =
      session.mode === 'full-access' || (session.mode === 'ask' && conditions.bestEffort);
    if (!conditions.health.available && !mayScan) return this.refuseUnconfined();
    return requested?.bypass ? this.judgeBypass() : this.judgeConfined();
  }

  private unconfined(): Authority {
    return { tier: this.session.tier, confinement: 'none', grants: NO_GRANTS, bypass: true };
  }

  private refuseUnconfined(): Verdict {
    const { problem } = this.conditions.health;
    const setting = this.session.mode === 'ask' ? 'best_effort is off' : 'the mode is edits';
    return deny(
      'sandbox',
      `Confinement is unavailable and ${setting}, so nothing runs. ${problem?.cause ?? ''} The operator can mend it: \`watchdeck doctor\` shows how.`,
    );
  }

  /** A client must reach its model, so it runs direct, as it does from the operator's terminal. */
  private judgeAgentStart(): Verdict {
    if (this.doubt) return this.ask('bypass', this.unconfined(), 'rule', { cause: this.doubt });
    const reason = "The operator's task starts this client. Each of its commands is judged apart.";
    return allow(this.unconfined(), 'operator', reason);
  }

  private judgeDirect(): Verdict {
    const { kind, requested } = this.facts.subject;
    const bypass = requested?.bypass === true;
    const secrets = secretsField(this.facts.secrets.named(requested?.secrets ?? []));
    const grants = { ...NO_GRANTS, ...secrets };
    const authority: Authority = {
      ...this.unconfined(),
      tier: 'danger-full-access',
      grants,
      // The settings take the sandbox away, so no bypass is granted, whatever it asked for.
      bypass: false,
    };
    const commandKind = bypass ? 'bypass' : 'command';
    if (this.doubt) {
      return this.ask(kind === 'live_eval' ? kind : commandKind, authority, 'rule', {
        cause: this.doubt,
      });
    }
    if (this.session.mode === 'full-access') {
      return allow(authority, 'mode', 'The mode is full-access.');
    }
    if (!isEmpty(grants)) {
      return this.ask('grant', authority, 'mode', {
        need: `It needs to ${describeGrants(grants).join(', and ')}.`,
      });
    }
    const standing = standingWhenStrict(this.facts, false);
    const { objection } = standing;
    if (objection === undefined) return this.allowBy(authority, standing, NO_REACH);
    const canRemember = !bypass && !objection.steps?.some((step) => this.facts.isShadowed(step));
    const offer = canRemember ? offerRules(this.facts, objection, NO_GRANTS) : undefined;
    return this.ask(commandKind, authority, 'mode', { cause: objection.reason }, offer);
  }

  private judgeBypass(): Verdict {
    const authority = this.unconfined();
    const need = 'It asks to run with no sandbox.';
    if (this.doubt) return this.ask('bypass', authority, 'rule', { need, cause: this.doubt });
    const isAskedEachTime = !this.conditions.health.available && this.session.mode === 'ask';
    if (isAskedEachTime) return this.ask('bypass', authority, 'sandbox', { need });
    const rule = rememberedBypass(this.facts);
    if (rule === undefined)
      return this.ask('bypass', authority, 'mode', { need }, offerBypass(this.facts));
    this.facts.used.add(rule);
    return allow(
      authority,
      'profile',
      `This exact bypass is remembered for the session (${rule.id}).`,
    );
  }

  private judgeConfined(): Verdict {
    const { facts, session } = this;
    const reach = reachOf(facts);
    const confinement = this.conditions.health.available ? 'kernel' : 'scan';
    const authority: Authority = {
      tier: session.tier,
      confinement,
      grants: reach.grants,
      bypass: false,
    };
    const needsGrants = !isEmpty(reach.missing);
    const kind = needsGrants ? 'grant' : 'command';
    const need = needsGrants ? `It needs to ${describeGrants(reach.missing).join(', and ')}.` : '';

    const refusal = confinement === 'scan' ? this.scan(authority) : undefined;
    if (refusal) return deny('scan', refusal);
    if (this.doubt) return this.ask(kind, authority, 'rule', { need, cause: this.doubt });
    if (confinement === 'scan' && session.mode === 'ask') {
      const reason = 'Confinement is unavailable on this machine, so every command asks.';
      return this.ask(kind, authority, 'sandbox', { need, cause: reason });
    }
    const standing = this.confinedStanding();
    const { objection } = standing;
    if (!needsGrants && objection === undefined) return this.allowBy(authority, standing, reach);
    const offer = offerRules(facts, objection, needsGrants ? reach.wanted : NO_GRANTS);
    const reason = objection?.reason ?? nearMiss(facts, reach.missing);
    return this.ask(kind, authority, 'mode', { need, cause: reason }, offer);
  }

  private confinedStanding(): Standing {
    if (this.session.mode === 'ask') return standingWhenStrict(this.facts, true);
    return this.session.mode === 'edits' ? standingInEdits(this.facts) : { rules: [] };
  }

  private scan({ tier, grants }: Authority): string | undefined {
    const { facts } = this;
    checkUnmoved('The workspace', this.session.workspace);
    return scanRefusal(facts.steps, {
      tier,
      grants,
      workspace: realPathOf(this.session.workspace),
      home: facts.home,
      temp: realPathOf(facts.temp),
      scratch: [tmpdir(), '/tmp'].map(realPathOf),
      protection: facts.pathGrants.protection,
    });
  }

  private allowBy(authority: Authority, { rules }: Standing, { profiles }: Reach): Verdict {
    for (const rule of [...rules, ...profiles]) this.facts.used.add(rule);
    const { mode } = this.session;
    const byMode =
      mode === 'ask' ? 'It is proven read-only.' : `The ${mode} mode runs it within its tier.`;
    const reasons = [
      rules.length > 0 ? `Allowed by ${rules.map(nameRule).join(' and ')}.` : byMode,
      ...profiles.map((profile) => `Granted by ${nameProfile(profile)} (${profile.id}).`),
    ];
    const by = rules.length > 0 ? 'rule' : 'mode';
    return allow(authority, profiles.length > 0 ? 'profile' : by, reasons.join(' '));
  }

  private ask(
    kind: CommandCard['kind'],
    authority: Authority,
    by: DecisionDraft['by'],
    { need = '', cause }: Grounds,
    remember?: RememberOffer,
  ): Verdict {
    const { facts } = this;
    const { executionId, owner, command, cwd, tty, requested } = facts.subject;
    const { grants } = authority;
    const trees = grants.paths.map((grant) => [
      grant.path,
      facts.pathGrants.containingTrees(grant),
    ]);
    return {
      action: 'ask',
      authority,
      decision: decide('ask', by, `${need} ${cause ?? ''}`.trim(), authority),
      card: {
        execution_id: executionId,
        session_id: this.session.id,
        owner,
        kind,
        command,
        cwd,
        tty,
        destroys_work: facts.steps.some((step) => isDestructive(step, facts)) || undefined,
        push: grants.secrets ? facts.secrets.describePush(facts) : undefined,
        justification: requested?.justification,
        reason: cause,
        confined: authority.confinement === 'kernel',
        grants,
        warnings: warningsFor(authority, facts, this.conditions.health),
        remember,
        containing_trees: trees.length > 0 ? Object.fromEntries(trees) : undefined,
      },
    };
  }
}

export function decide(
  verdict: DecisionDraft['verdict'],
  by: DecisionDraft['by'],
  reason: string,
  { grants }: Authority,
): DecisionDraft {
  return isEmpty(grants) ? { verdict, by, reason } : { verdict, by, reason, grants };
}

function allow(authority: Authority, by: DecisionDraft['by'], reason: string): Verdict {
  return { action: 'allow', authority, decision: decide('allow', by, reason, authority) };
}

export function deny(by: DecisionDraft['by'], reason: string): Answer {
  return { action: 'deny', decision: { verdict: 'deny', by, reason } };
}
