import { nameSet } from './arguments';
import { fullBudget, parseShell } from './parser';
import { programOf, type Script, type SimpleCommand } from './script';
import { unwrap } from './wrappers';

const MAX_WRAPPER_DEPTH = 12;
/** The grammar takes these for names after `time` or `coproc`. */
const RESERVED_WORDS = nameSet('{ } ! if then elif else fi for while until do done case esac');
/** These run their command in the calling shell, where a `cd` lasts. */
const SAME_SHELL = nameSet('eval command builtin time');

/** Everything that a command line runs, as far as its text shows: wrappers and what they wrap. */
export function analyze(source: string): Script {
  const budget = fullBudget();
  const outer = parseShell(source, budget);
  const script: Script = { ...outer, commands: [] };

  const include = (command: SimpleCommand, depth: number): void => {
    const program = programOf(command);
    if (program === undefined && command.words.length > 0) {
      script.unreadable ??= 'the name of a command is computed';
    }
    if (RESERVED_WORDS.has(program ?? '')) script.unreadable ??= 'it is not valid shell syntax';
    const wrapped = unwrap(command);
    script.commands.push(wrapped?.transparent ? { ...command, transparent: true } : command);
    if (wrapped === undefined) return;
    budget.steps -= command.words.length;
    if (depth >= MAX_WRAPPER_DEPTH || budget.steps < 0) {
      script.unreadable ??= 'it is too long or too deeply nested';
      return;
    }
    const subshell = SAME_SHELL.has(program ?? '')
      ? command.subshell
      : `${command.subshell}/w${script.commands.length}`;
    const input = command.redirects.filter((redirect) => redirect.kind === 'text');
    for (const words of wrapped.commands ?? []) {
      const assignments = wrapped.assignments ?? [];
      include({ words, assignments, redirects: input, subshell }, depth + 1);
    }
    for (const text of wrapped.scripts ?? []) {
      if (!text.literal) {
        script.unreadable ??= `${program} runs commands that are computed`;
        continue;
      }
      const inner = parseShell(text.text, budget);
      script.unreadable ??= inner.unreadable;
      script.dynamic ??= inner.dynamic;
      for (const each of inner.commands) {
        include({ ...each, subshell: subshell + each.subshell }, depth + 1);
      }
    }
  };

  for (const command of outer.commands) include(command, 0);
  return script;
}
