import { parseShell } from './parser';
import { programOf, type Redirect } from './script';

export type ExpectedOutcome = 'no_match' | 'different' | 'false';

/** What status 1 means for the programs that answer a question with it. */
const MEANING_OF_ONE = new Map<string, ExpectedOutcome>([
  ['grep', 'no_match'],
  ['egrep', 'no_match'],
  ['fgrep', 'no_match'],
  ['rg', 'no_match'],
  ['diff', 'different'],
  ['cmp', 'different'],
  ['test', 'false'],
  ['[', 'false'],
  ['[[', 'false'],
]);

/** A project's own `scripts/test` is not the system's `test`, and its status 1 is a failure. */
const SYSTEM_PROGRAM = /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?[^/]+$/;

/** A file that cannot be opened gives status 1 too. */
function canFail({ kind, target }: Redirect): boolean {
  return kind !== 'text' && !(target.literal && target.text === '/dev/null');
}

/** The answer that an exit status stands for, where nothing else could have caused that status. */
export function expectedOutcome(command: string, exitCode: number): ExpectedOutcome | undefined {
  if (exitCode !== 1) return undefined;
  const script = parseShell(command);
  const [only] = script.commands;
  if (!script.single || script.unreadable || only === undefined) return undefined;
  // So do `${name:?}` and an error in arithmetic.
  const expansionCanFail = /\$\{\w+:?\?|\$\(\(/.test(command);
  if (expansionCanFail || only.redirects.some(canFail)) return undefined;
  if (!SYSTEM_PROGRAM.test(only.words[0]?.text ?? '')) return undefined;
  return MEANING_OF_ONE.get(programOf(only) ?? '');
}
