import type { ClientGuards, PathRule, ShellRule } from '@shared/client-guards';
import type { Session } from '@shared/session';
import { nameSet } from '../../base/shell-syntax/arguments';
import { programOf } from '../../base/shell-syntax/script';
import { coversPath } from '../sandbox/guarded-paths';
import type { Case } from './case';
import { matchesEverything, matchesLine, matchStep } from './client-patterns';
import { quoteStep } from './restrictions';
import { pathOf, type Step } from './steps';

/** The sandbox hides a guarded file from every program. These are refused with none, too. */
const READERS = nameSet(
  'cat tac head tail less more nl sed awk grep rg cut sort strings od xxd base64 diff cp source .',
);

/** What a client's own guards hold against a command. */
export interface Objection {
  action: 'deny' | 'ask';
  reason: string;
}

function nameGuard({ client }: ClientGuards, rule: ShellRule | PathRule): string {
  return `${client}'s ${rule.action} rule \`${rule.text}\` (${rule.origin})`;
}

function objectionBy(guards: ClientGuards, rule: ShellRule | PathRule, what: string): Objection[] {
  if (rule.action === 'allow') return [];
  const verb = rule.action === 'deny' ? 'is refused by' : 'matches';
  return [{ action: rule.action, reason: `${what} ${verb} ${nameGuard(guards, rule)}.` }];
}

function objectionsToStep(guards: ClientGuards, rules: ShellRule[], step: Step): Objection[] {
  const doubts: Objection[] = [];
  for (const rule of rules) {
    // A list of what may run need not name `cd`.
    if (programOf(step) === 'cd' && matchesEverything(rule)) continue;
    const match = matchStep(rule, step);
    if (match === 'yes') return [...objectionBy(guards, rule, quoteStep(step)), ...doubts];
    if (match === 'no') continue;
    const reason = `${quoteStep(step)} has computed words, and may match ${nameGuard(guards, rule)}.`;
    doubts.push({ action: 'ask', reason });
  }
  return doubts;
}

function shellObjections(guards: ClientGuards, { subject, script, steps }: Case): Objection[] {
  // An owner path such as `/root/explore-3fa91c07` names the kind of its sub-agent.
  const callers = [subject.terms?.agent, /([^/]+)-\w+$/.exec(subject.owner)?.[1]];
  const rules = guards.shell.filter(({ agent }) => !agent || callers.includes(agent));
  const [first] = rules;
  if (first === undefined) return [];
  if (matchesEverything(first)) return objectionBy(guards, first, 'Every command');
  const objections = [
    ...steps.flatMap((step) =>
      step.words.length > 0 ? objectionsToStep(guards, rules, step) : [],
    ),
    ...rules
      .filter((rule) => matchesLine(rule, subject.command))
      .flatMap((rule) => objectionBy(guards, rule, 'The line')),
  ];
  if (script.unreadable && rules.some(({ action }) => action !== 'allow')) {
    const reason = `It cannot be checked against your rules in ${guards.client}: ${script.unreadable}.`;
    objections.push({ action: 'ask', reason });
  }
  return objections;
}

/** The paths that a command plainly reads or writes, or asks to have opened. */
function pathsNamed({ steps, home, subject }: Case, access: PathRule['access']): string[] {
  const named = steps.flatMap((step) => {
    const redirected = step.redirects.filter(({ kind }) => kind === access);
    const isReader = access === 'read' && READERS.has(programOf(step) ?? '');
    const words = [
      ...redirected.map(({ target }) => target),
      ...(isReader ? step.words.slice(1) : []),
    ];
    return words.flatMap((word) => pathOf(word, step.folder, home) ?? []);
  });
  const { read = [], write = [] } = subject.requested ?? {};
  return [...named, ...write, ...(access === 'read' ? read : [])];
}

function pathObjections(guards: ClientGuards, facts: Case): Objection[] {
  if (guards.paths.length === 0) return [];
  const named = { read: pathsNamed(facts, 'read'), write: pathsNamed(facts, 'write') };
  return guards.paths.flatMap((rule) => {
    const path = named[rule.access].find((each) => coversPath(rule, each));
    const doing = rule.access === 'read' ? 'Reading' : 'Writing';
    return path === undefined ? [] : objectionBy(guards, rule, `${doing} ${path}`);
  });
}

/** The strictest objection of the session's clients. It holds in every mode. */
export function clientObjection(facts: Case): Objection | undefined {
  const { session, terms, startsAgent } = facts.subject;
  if (startsAgent) return undefined;
  const objections = (session.guards ?? []).flatMap((guards) => [
    ...shellObjections(guards, facts),
    ...pathObjections(guards, facts),
  ]);
  if (terms?.ask) objections.push({ action: 'ask', reason: terms.ask });
  return objections.find(({ action }) => action === 'deny') ?? objections[0];
}

/** The session as a command finds it, which is read-only where the call or the client is. */
export function tightened(session: Session, isReadOnlyCall = false): Session {
  const isReadOnly = isReadOnlyCall || session.guards?.some(({ read_only }) => read_only);
  return isReadOnly ? { ...session, tier: 'read-only', tier_pinned: true } : session;
}
