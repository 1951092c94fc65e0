import { isAbsolute, resolve } from 'node:path';
import { readArguments } from '../../base/shell-syntax/arguments';
import { programOf, type SimpleCommand, type Word } from '../../base/shell-syntax/script';

/** The longest path that a system call takes. It also bounds the cost of following `cd`. */
const MAX_PATH_CHARS = 4096;

/** A simple command, with the folder that it runs in where the text shows it. */
export interface Step extends SimpleCommand {
  folder: string | undefined;
}

/** The path that a word names, or undefined where only the run decides. */
export function pathOf(word: Word, folder: string | undefined, home: string): string | undefined {
  const text = word.text.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
  const isKnown = word.literal || (word.text.startsWith('$') && !/[$`*?[{]/.test(text));
  if (!isKnown || text.startsWith('~')) return undefined;
  const start = isAbsolute(text) ? text : folder;
  const path = start === undefined ? undefined : resolve(start, text);
  return path !== undefined && path.length <= MAX_PATH_CHARS ? path : undefined;
}

/** Follows each `cd` through a script. */
export function stepsOf(commands: readonly SimpleCommand[], cwd: string, home: string): Step[] {
  const folders = new Map<string, string | undefined>([['', cwd]]);
  return commands.map((command) => {
    let subshell = command.subshell;
    while (!folders.has(subshell)) subshell = subshell.slice(0, subshell.lastIndexOf('/'));
    const folder = folders.get(subshell);
    const program = programOf(command);
    if (program === 'cd' || program === 'pushd' || program === 'popd') {
      const [target] = readArguments(command.words.slice(1)).operands;
      let next = program === 'cd' ? home : undefined;
      if (target) next = target.text === '-' ? undefined : pathOf(target, folder, home);
      folders.set(command.subshell, next);
    }
    return { ...command, folder };
  });
}
