import type { Grants } from '@shared/boundary';
import type { CommandRule } from '@shared/rule';
import { nameSet } from '../../base/shell-syntax/arguments';
import type { Pattern } from '../../base/shell-syntax/pattern';
import { type Assignment, literalWord, type Redirect } from '../../base/shell-syntax/script';
import { findRepository } from '../sandbox/git-repository';
import { isWithin, realPathOf } from '../sandbox/real-path';
import type { Case } from './case';
import { destroysUncommittedWork } from './destructive';
import { gitFolder, gitOf } from './git-commands';
import { covers, standardProgram } from './matching';
import { isReadOnly, SCRIPT_VARIABLE } from './read-only';
import { pathOf, type Step } from './steps';
import { isStream, redirectedTargets } from './write-targets';

/** Variables that change how a program reports, and never which code it runs. */
const HARMLESS_VARIABLES = nameSet(`
  CI CLICOLOR CLICOLOR_FORCE COLUMNS DEBUG FORCE_COLOR LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE
  LINES LOG_LEVEL NODE_ENV NO_COLOR PORT PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUNBUFFERED
  RAILS_ENV RUST_BACKTRACE RUST_LOG TERM TZ VERBOSE CGO_ENABLED GOARCH GOOS GIT_TERMINAL_PROMPT
  GIT_AUTHOR_DATE GIT_AUTHOR_EMAIL GIT_AUTHOR_NAME GIT_COMMITTER_DATE GIT_COMMITTER_EMAIL
  GIT_COMMITTER_NAME
`);
const HELPER_TURNED_OFF = /^((GIT_)?PAGER=(cat)?|(GIT_(SEQUENCE_)?)?EDITOR=(true|:))$/;

export function unsafeVariable(step: Step): string | undefined {
  const isHarmless = ({ name, value }: Assignment): boolean =>
    HARMLESS_VARIABLES.has(name) ||
    HELPER_TURNED_OFF.test(`${name}=${value}`) ||
    (step.words.length === 0 && SCRIPT_VARIABLE.test(name)) ||
    (name === 'IFS' && step.words[0]?.text === 'read');
  return step.assignments.find((assignment) => !isHarmless(assignment))?.name;
}

/** It runs nothing, or nothing but another step, which is judged for itself. */
export function isGlue(step: Step, facts: Case): boolean {
  if (step.words.length === 0) return true;
  return (
    step.transparent === true && standardProgram(step) !== undefined && !facts.isShadowed(step)
  );
}

export function isProvenReadOnly(step: Step, facts: Case): boolean {
  return isGlue(step, facts) || (isReadOnly(step) && !facts.isShadowed(step));
}

/** A pattern says nothing of these, so no allow rule speaks for a step that has one. */
export function hasSideEffect(step: Step): boolean {
  return unsafeVariable(step) !== undefined || redirectedTargets(step).length > 0;
}

export function isDestructive(step: Step, facts: Case): boolean {
  return destroysUncommittedWork(step, facts.subject.session.workspace, facts.home);
}

/** A rule allows destroying work only if its own words say so: `git reset *` does not. */
export function allowingRule(step: Step, facts: Case): CommandRule | undefined {
  const spellsItOut = (pattern: Pattern): boolean =>
    !pattern.open ||
    !isDestructive(step, facts) ||
    isDestructive({ ...step, words: pattern.words.map(literalWord) }, facts);
  const allows = (pattern: Pattern): boolean => covers(pattern, step) && spellsItOut(pattern);
  return facts.rules('allow').find(({ patterns }) => patterns.some(allows))?.rule;
}

/** The shell itself would use the grants for this redirect, whatever the command is. */
function usesGrants({ kind, target }: Redirect, step: Step, grants: Grants, home: string): boolean {
  if (kind === 'text' || isStream(target)) return false;
  const path = pathOf(target, step.folder, home);
  if (path === undefined || path.startsWith('/dev/')) return true;
  return grants.paths.some((grant) => isWithin(realPathOf(path), grant.path));
}

/**
 * Even `git status` runs what a repository's configuration says, and only the workspace's is
 * protected. That adds nothing where a step that the grant is for runs git in the same folder.
 */
function bringsOwnConfig(step: Step, named: readonly Step[], facts: Case): boolean {
  if (gitOf(step) === undefined) return false;
  const { workspace } = facts.subject.session;
  const folder = gitFolder(step, facts.home);
  if (folder === undefined) return true;
  if (named.some((other) => gitOf(other) && gitFolder(other, facts.home) === folder)) return false;
  return folder !== workspace || findRepository(workspace) === undefined;
}

/** Whether a step may share the grant that the `named` steps get. */
export function mayRideAlong(step: Step, named: readonly Step[], facts: Case): boolean {
  return isProvenReadOnly(step, facts) && !bringsOwnConfig(step, named, facts);
}

function namedSteps(patterns: readonly Pattern[], facts: Case): Step[] {
  return facts.steps.filter(
    (step) => patterns.some((pattern) => covers(pattern, step)) && !facts.isShadowed(step),
  );
}

/** A read-only step is harmless only while there is no secret for it to read. */
function opensSecret({ paths }: Grants, facts: Case): boolean {
  return paths.some(
    ({ path, scope }) =>
      scope !== 'git' &&
      facts.pathGrants.protection.unreadable.some((secret) => isWithin(path, secret)),
  );
}

/** The first step that keeps a profile from a line of which it names a part. */
export function misfitOf(
  patterns: readonly Pattern[],
  grants: Grants,
  facts: Case,
): Step | undefined {
  const named = namedSteps(patterns, facts);
  const mayShare = (step: Step): boolean =>
    isGlue(step, facts) || (mayRideAlong(step, named, facts) && !opensSecret(grants, facts));
  const fits = (step: Step): boolean =>
    unsafeVariable(step) === undefined &&
    !step.redirects.some((redirect) => usesGrants(redirect, step, grants, facts.home)) &&
    (named.includes(step) || mayShare(step));
  return named.length > 0 ? facts.steps.find((step) => !fits(step)) : undefined;
}

/** Whether the grants would reach only what the patterns name and what is proven read-only. */
export function profileFits(patterns: readonly Pattern[], grants: Grants, facts: Case): boolean {
  const { script, subject } = facts;
  if (subject.tty || script.unreadable || script.dynamic) return false;
  return namedSteps(patterns, facts).length > 0 && misfitOf(patterns, grants, facts) === undefined;
}

/** Enough for a profile whose grants were approved for the whole of such a line. */
export function namesPartOfLine(patterns: readonly Pattern[], facts: Case): boolean {
  return !facts.subject.tty && namedSteps(patterns, facts).length > 0;
}
