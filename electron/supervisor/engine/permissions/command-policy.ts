import type { CommandRule } from '@shared/rule';
import type { Case } from './case';
import { quoteStep } from './restrictions';
import {
  allowingRule,
  hasSideEffect,
  isDestructive,
  isGlue,
  isProvenReadOnly,
  unsafeVariable,
} from './step-coverage';
import type { Step } from './steps';
import { redirectedTargets } from './write-targets';

/** Why a person must say whether the command runs. */
export interface Objection {
  reason: string;
  /** The steps for which an allow rule would settle it. Absent where no rule could. */
  steps?: Step[];
}

export interface Standing {
  objection?: Objection;
  /** The allow rules that it relies on. */
  rules: CommandRule[];
}

function sideEffectOf(step: Step): string {
  const variable = unsafeVariable(step);
  return variable === undefined
    ? `It redirects output into ${redirectedTargets(step)[0]?.text.slice(0, 200)}, which no rule covers.`
    : `It sets ${variable.slice(0, 200)}, which can change what a command does.`;
}

function byRules(
  steps: Step[],
  ruleFor: (step: Step) => CommandRule | undefined,
  explain: (step: Step) => string,
): Standing {
  const rules = steps.map(ruleFor);
  const open = steps.filter((_, index) => rules[index] === undefined);
  const [first] = open;
  return {
    rules: [...new Set(rules.filter((rule) => rule !== undefined))],
    objection: first && { reason: explain(first), steps: open },
  };
}

function destroysWork(step: Step): string {
  return `${quoteStep(step)} can destroy uncommitted work.`;
}

/** In `edits`, only the built-in list stands in a confined command's way. */
export function standingInEdits(facts: Case): Standing {
  const destructive = facts.steps.filter((step) => isDestructive(step, facts));
  return byRules(destructive, (step) => allowingRule(step, facts), destroysWork);
}

/** Where each step needs a reason to run. A proof counts only inside the sandbox. */
export function standingWhenStrict(facts: Case, confined: boolean): Standing {
  const refuse = (reason: string): Standing => ({ objection: { reason }, rules: [] });
  const obscurity = facts.script.unreadable ?? facts.script.dynamic;
  if (obscurity) return refuse(`What it runs cannot be told in advance: ${obscurity}.`);
  if (facts.subject.tty)
    return refuse('It asks for a terminal, and no rule judges what is typed there.');
  const affected = facts.steps.find(hasSideEffect);
  if (affected) return refuse(sideEffectOf(affected));

  const isSettled = confined ? isProvenReadOnly : isGlue;
  const ruleFor = (step: Step): CommandRule | undefined =>
    !confined && facts.isShadowed(step) ? undefined : allowingRule(step, facts);
  const explain = (step: Step): string => {
    if (isDestructive(step, facts)) return destroysWork(step);
    return confined
      ? `${quoteStep(step)} is not proven read-only, and no rule allows it.`
      : `The tier is danger-full-access, and no rule allows ${quoteStep(step)}.`;
  };
  return byRules(
    facts.steps.filter((step) => !isSettled(step, facts)),
    ruleFor,
    explain,
  );
}
