import type { Rule, RuleAction } from '@shared/rule';
import type { Tone } from '../../ui/tone';

export const ACTIONS: Record<Rule['action'], { label: string; tone: Tone }> = {
  deny: { label: 'Deny', tone: 'danger' },
  ask: { label: 'Ask', tone: 'warning' },
  allow: { label: 'Allow', tone: 'success' },
  grant: { label: 'Grant', tone: 'info' },
  bypass: { label: 'Bypass', tone: 'danger' },
};

/** In the order in which they win. */
export const RULE_ACTIONS: readonly RuleAction[] = ['deny', 'ask', 'allow'];

export const EFFECTS: Record<RuleAction, string> = {
  deny: 'Matching commands are refused in every mode.',
  ask: 'Matching commands always raise a card, except in the full-access mode.',
  allow: 'Matching commands need no card to run. They get no more reach than their tier gives.',
};
