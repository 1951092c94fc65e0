import { type CommandRule, SOURCE_LABELS } from '@shared/rule';
import { nameSet } from '../../base/shell-syntax/arguments';
import { programOf, spell } from '../../base/shell-syntax/script';
import type { Case } from './case';
import { catches, type Match } from './matching';
import type { Policy } from './policy-file';
import { isGlue } from './step-coverage';
import type { Step } from './steps';

const MAX_QUOTED_CHARS = 200;
/** An allow list names programs, and need not list the shell's own plumbing. */
const PLUMBING = nameSet('cd : true false test [ [[ exit');

export function quoteStep(step: Step): string {
  const text = spell(step.words);
  return `\`${text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS)}…` : text}\``;
}

export function nameRule(rule: CommandRule): string {
  return `the ${rule.action} rule \`${rule.pattern}\` (${rule.id}, ${SOURCE_LABELS[rule.source]})`;
}

/** The first rule of `action` that catches one of the steps as surely as `match` says. */
export function findRestriction(
  facts: Case,
  action: 'deny' | 'ask',
  match: Match,
  steps: readonly Step[] = facts.steps,
): { rule: CommandRule; step: Step } | undefined {
  for (const { rule, patterns } of facts.rules(action)) {
    const step = steps.find((each) => patterns.some((pattern) => catches(pattern, each) === match));
    if (step) return { rule, step };
  }
  return undefined;
}

/** Why the operator's rules refuse the command, if they do. */
export function denialOf(facts: Case, policy: Policy): string | undefined {
  const found = findRestriction(facts, 'deny', 'yes');
  if (found) {
    facts.used.add(found.rule);
    return `${quoteStep(found.step)} is refused by ${nameRule(found.rule)}.`;
  }
  if (policy.unlisted !== 'deny') return undefined;
  const unlisted = facts.steps.find((step) => {
    const program = programOf(step);
    if (program === undefined || PLUMBING.has(program)) return false;
    const isListed = policy.allow.includes(step.words[0]?.text ?? '');
    return !isListed && !isGlue(step, facts);
  });
  return unlisted && `${quoteStep(unlisted)} is not on the policy file's allow list.`;
}

/** Why a rule calls for a card, or cannot be checked without one. */
export function doubtOf(facts: Case, policy: Policy): string | undefined {
  const { mode } = facts.subject.session;
  const { unreadable } = facts.script;
  const isRestricted =
    facts.rules('deny').length + facts.rules('ask').length > 0 || policy.unlisted === 'deny';
  if (unreadable && isRestricted) return `It cannot be checked against your rules: ${unreadable}.`;

  const asked = mode === 'full-access' ? undefined : findRestriction(facts, 'ask', 'yes');
  if (asked) {
    facts.used.add(asked.rule);
    return `${quoteStep(asked.step)} matches ${nameRule(asked.rule)}.`;
  }
  const possible =
    findRestriction(facts, 'deny', 'maybe') ??
    (mode === 'full-access' ? undefined : findRestriction(facts, 'ask', 'maybe'));
  return (
    possible &&
    `${quoteStep(possible.step)} has computed words, and may match ${nameRule(possible.rule)}.`
  );
}
