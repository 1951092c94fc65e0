import type { Grants } from '@shared/boundary';
import type { CommandRule } from '@shared/rule';
import { findRepository } from '../sandbox/git-repository';
import { isWithin, realPathOf } from '../sandbox/real-path';
import { nameSet } from '../shell-syntax/arguments';
import { type Assignment, literalWord, type Redirect } from '../shell-syntax/script';
import type { Case } from './case';
import { destroysUncommittedWork } from './destructive';
import { gitFolder, gitOf } from './git-commands';
import { covers, standardProgram } from './matching';
import type { Pattern } from './pattern';
import { isReadOnly } from './read-only';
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
/** A script's own variable, such as that of a loop. Programs read names with `_`, like `http_proxy`. */
const SCRIPT_VARIABLE = /^[a-z][a-z\d]*$/;

export function unsafeVariable(step: Step): string | undefined {
  const isHarmless = ({ name, value }: Assignment): boolean =>
    HARMLESS_VARIABLES.has(name) ||
    HELPER_TURNED_OFF.test(`${name}=${value}`) ||
    (step.words.length === 0 && SCRIPT_VARIABLE.test(name));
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

/** Even `git status` runs what a repository's configuration says, and only the workspace's is protected. */
function obeysWritableConfig(step: Step, facts: Case): boolean {
  if (gitOf(step) === undefined) return false;
  const { workspace } = facts.subject.session;
  return gitFolder(step, facts.home) !== workspace || findRepository(workspace) === undefined;
}

/** Whether a step may share a grant that was remembered for another. */
export function mayRideAlong(step: Step, facts: Case): boolean {
  return isProvenReadOnly(step, facts) && !obeysWritableConfig(step, facts);
}

/** Whether the grants would reach only what the patterns name and what is proven read-only. */
export function profileFits(patterns: readonly Pattern[], grants: Grants, facts: Case): boolean {
  const { script, steps, subject } = facts;
  if (subject.tty || script.unreadable || script.dynamic) return false;
  const isNamed = (step: Step): boolean =>
    patterns.some((pattern) => covers(pattern, step)) && !facts.isShadowed(step);
  const fits = (step: Step): boolean =>
    unsafeVariable(step) === undefined &&
    !step.redirects.some((redirect) => usesGrants(redirect, step, grants, facts.home)) &&
    (isNamed(step) || mayRideAlong(step, facts));
  return steps.some(isNamed) && steps.every(fits);
}
