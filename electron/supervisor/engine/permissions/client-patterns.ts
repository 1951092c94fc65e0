import type { ShellRule } from '@shared/client-guards';
import { RE2JS } from 're2js';
import { type Pattern, parsePattern } from '../../base/shell-syntax/pattern';
import { programOf, spell } from '../../base/shell-syntax/script';
import { catches, type Match } from './matching';
import type { Step } from './steps';

/** A pattern with one of these describes a whole line, which no simple command matches. */
const SPANS_COMMANDS = { glob: /[|&;<>]/, regex: /\\\||[&;<>]/ };

interface Compiled {
  /** Absent where it is invalid, in which case the client skips the rule too. */
  expression: RE2JS | undefined;
  /** Present where it names plain words, which Watchdeck finds however they are spelled. */
  words: Pattern | undefined;
}

const compiled = new WeakMap<ShellRule, Compiled>();

function unlessInvalid<Value>(make: () => Value): Value | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

function regexOfGlob(glob: string): string {
  const takesArguments = glob.endsWith(' *');
  const body = (takesArguments ? glob.slice(0, -2) : glob).replace(/[*?]|[^*?]+/g, (part) => {
    if (part === '*') return '.*';
    return part === '?' ? '.' : RE2JS.quote(part);
  });
  return `(?s)${body}${takesArguments ? '( .*)?' : ''}$`;
}

function compile(rule: ShellRule): Compiled {
  const known = compiled.get(rule);
  if (known !== undefined) return known;
  const { syntax, pattern } = rule;
  const source = syntax === 'glob' ? regexOfGlob(pattern) : pattern;
  const asWords = pattern.replace(/(?<=\w)\*$/, ' *');
  const made = {
    // RE2 takes linear time, so no command can stall the supervisor on a user's pattern.
    expression: unlessInvalid(() => RE2JS.compile(source)),
    words: syntax === 'glob' ? unlessInvalid(() => parsePattern(asWords)) : undefined,
  };
  compiled.set(rule, made);
  return made;
}

function matchesText(rule: ShellRule, text: string): boolean {
  return compile(rule).expression?.matcher(text).lookingAt() ?? false;
}

export function matchesEverything({ syntax, pattern }: ShellRule): boolean {
  return syntax === 'glob' && pattern === '*';
}

export function matchesLine(rule: ShellRule, line: string): boolean {
  return SPANS_COMMANDS[rule.syntax].test(rule.pattern) && matchesText(rule, line.trim());
}

/** An exception must match the text as it stands. A restriction matches any spelling. */
export function matchStep(rule: ShellRule, step: Step): Match {
  const unquoted = step.words.map((word) => word.text);
  const asWritten = step.words.map((word) => word.source ?? word.text).join(' ');
  if ([asWritten, spell(step.words)].some((text) => matchesText(rule, text))) return 'yes';
  if (rule.action === 'allow') return 'no';
  const byName = [programOf(step) ?? unquoted[0], ...unquoted.slice(1)];
  if ([unquoted, byName].some((words) => matchesText(rule, words.join(' ')))) return 'yes';
  const { words } = compile(rule);
  return words === undefined ? 'no' : catches(words, step);
}
