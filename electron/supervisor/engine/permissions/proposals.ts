import { nameSet } from '../../base/shell-syntax/arguments';
import { programOf, quote, type Word } from '../../base/shell-syntax/script';
import { subcommandOf } from '../../base/shell-syntax/subcommand';
import { SHELLS } from '../../base/shell-syntax/wrappers';
import { mayDiscardRemoteWork } from './git-push';
import { plainArguments } from './matching';
import type { Step } from './steps';

const INTERPRETER = /^(node|nodejs|python[\d.]*|ruby|perl|php|lua|pwsh|tsx|osascript|Rscript)$/;
/** Their arguments choose what to build or check, and not what the program is. */
const PROJECT_TOOLS = nameSet(`
  biome black cmake ctest eslint gradle jest make mkdir mocha mvn mypy ninja prettier pytest rspec
  ruff touch tox tsc vitest
`);
/** After these subcommands, the next word still decides what happens. */
const GROUPS = nameSet(`
  run run-script exec x dlx pip compose tool mod bisect config remote submodule worktree
`);
/** These subcommands start the program that follows them. */
const LAUNCHING = nameSet('run exec x dlx');
/** With one of these an interpreter does not read its program from its input. */
const OWN_PROGRAM = /^(-[a-z]*[cemp]|-[vV]|--(eval|print|test|version))$/;
const GROUPED_PROGRAMS = nameSet('gh aws');
const PLAIN_WORD = /^[\w@./][\w@./:-]*$/;

function isPlain(word: Word | undefined): boolean {
  return word?.literal === true && PLAIN_WORD.test(word.text);
}

function isInterpreter(name = ''): boolean {
  return INTERPRETER.test(name) || SHELLS.has(name);
}

/** Such as `python3 -` or `uv run python`, whose words are the same whatever code they are fed. */
function runsItsInput(program: string, words: readonly Word[]): boolean {
  const texts = [program, ...words.map((word) => word.text)];
  const isLauncher = program === 'npx' || LAUNCHING.has(texts[1] ?? '');
  const at = texts.findIndex(isInterpreter);
  if (at < 0 || (at > 0 && !isLauncher)) return false;
  for (const text of texts.slice(at + 1)) {
    if (/^(-s?$|\/(dev|proc)\/)/.test(text)) return true;
    if (OWN_PROGRAM.test(text) || /^[^-].*[./]/.test(text)) return false;
  }
  return !isPlain(words[at]);
}

/** How many of the arguments say what the command is. Undefined where all of them do. */
function definingCount(step: Step, words: readonly Word[]): number | undefined {
  const program = programOf(step) ?? '';
  if (PROJECT_TOOLS.has(program)) return 0;
  if (isInterpreter(program)) {
    if (words[0]?.text === '-m' && isPlain(words[1])) return words[1]?.text === 'pip' ? 3 : 2;
    return isPlain(words[0]) ? 1 : undefined;
  }
  if (!isPlain(words[0])) return undefined;
  if (program === 'npx') return isInterpreter(words[0]?.text) ? undefined : 1;
  if (subcommandOf(step) === undefined) return undefined;
  const isGroup = GROUPS.has(words[0]?.text ?? '') || GROUPED_PROGRAMS.has(program);
  if (!isGroup) return 1;
  return isPlain(words[1]) && !isInterpreter(words[1]?.text) ? 2 : undefined;
}

/**
 * The narrowest pattern that is likely to match again. It is never a bare `git` or a bare
 * interpreter, which would stand for anything.
 */
export function proposePattern(step: Step, exact: boolean): string | undefined {
  const [name] = step.words;
  const program = programOf(step);
  if (name === undefined || program === undefined) return undefined;
  const words = plainArguments(step);
  if (runsItsInput(program, words) || (subcommandOf(step) && words.length === 0)) return undefined;
  const count = exact || mayDiscardRemoteWork(step.words) ? undefined : definingCount(step, words);
  const kept = [name, ...words.slice(0, count)];
  if (kept.some((word) => !word.literal)) return undefined;
  const text = kept.map((word) => quote(word.text)).join(' ');
  return count === undefined ? text : `${text} *`;
}
