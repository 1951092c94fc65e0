import { basename, dirname } from 'node:path/posix';
import { hasOption, nameSet, type Option, readArguments } from '../../base/shell-syntax/arguments';
import type { Pattern } from '../../base/shell-syntax/pattern';
import {
  literalWord,
  programOf,
  type SimpleCommand,
  type Word,
} from '../../base/shell-syntax/script';
import { subcommandOf } from '../../base/shell-syntax/subcommand';
import { mayDiscardRemoteWork } from './git-push';

/** `maybe` means that a computed word decides. */
export type Match = 'yes' | 'maybe' | 'no';

const SYSTEM_FOLDERS = nameSet('/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin');
const HARMLESS_GIT_OPTIONS = nameSet('-C -P --no-pager --no-optional-locks --literal-pathspecs');
const HARMLESS_GIT_SETTING =
  /^((user\.(name|email)|color\.\w+|advice\.\w+|core\.quotepath)=.*|commit\.gpgsign=false|core\.pager=cat|core\.editor=true)$/i;
/** Options that turn a program into a way to write any file or to run any other. */
const ESCAPE_OPTIONS = new Map([
  ['git', '--output --upload-pack --receive-pack --exec --open-files-in-pager --ext-diff'],
  ['rg', '--pre --hostname-bin'],
]);

/** The program's name, provided that it is looked up on PATH or lies in a system folder. */
export function standardProgram(command: SimpleCommand): string | undefined {
  const name = command.words[0]?.text ?? '';
  return !name.includes('/') || SYSTEM_FOLDERS.has(dirname(name)) ? programOf(command) : undefined;
}

function isHarmlessToGit({ name, value }: Option): boolean {
  if (name !== '-c') return HARMLESS_GIT_OPTIONS.has(name);
  return value?.literal === true && HARMLESS_GIT_SETTING.test(value.text);
}

/** The arguments, less the leading options of git that change nothing about what it may do. */
export function plainArguments(command: SimpleCommand): Word[] {
  const git = programOf(command) === 'git' ? subcommandOf(command) : undefined;
  const isPlain = git?.options.every(isHarmlessToGit);
  return git && isPlain && !git.uncertain ? git.words : command.words.slice(1);
}

function inOrder(expected: readonly string[], words: readonly Word[], open: boolean): Match {
  let match: Match = 'yes';
  for (const [index, text] of expected.entries()) {
    const word = words[index];
    if (word === undefined) return 'no';
    if (word.literal ? word.text !== text : !text.startsWith(word.prefix)) return 'no';
    if (word.splits) return 'maybe';
    if (!word.literal) match = 'maybe';
  }
  const further = words.slice(expected.length);
  if (open || further.length === 0) return match;
  return further.every((word) => word.splits) ? 'maybe' : 'no';
}

/** Whether a permissive rule is sure to describe the command. In doubt, it does not. */
export function covers(pattern: Pattern, command: SimpleCommand): boolean {
  const [name, ...expected] = pattern.words;
  const [first] = command.words;
  if (!first?.literal) return false;
  if (name === undefined) return true;
  if (name !== first.text && name !== standardProgram(command)) return false;
  // Whoever allows every push has not allowed one that discards what the remote holds.
  const isSpelledOut = (): boolean => mayDiscardRemoteWork(pattern.words.map(literalWord));
  if (pattern.open && mayDiscardRemoteWork(command.words) && !isSpelledOut()) return false;
  const escapes = ESCAPE_OPTIONS.get(basename(name));
  return [command.words.slice(1), plainArguments(command)].some(
    (words) =>
      inOrder(expected, words, pattern.open) === 'yes' &&
      !(escapes && hasOption(readArguments(words.slice(expected.length)), escapes)),
  );
}

function isOption(text: string): boolean {
  return text.length > 1 && text.startsWith('-') && text !== '--';
}

/** `-m "$(cat <<'END' ...)"`, the way that agents write a message of several lines. */
function isMessage(word: Word, previous: Word | undefined): boolean {
  const followsOption = /^(-[a-z]*m|--message|--body)$/.test(previous?.text ?? '');
  return followsOption && !word.splits && word.text.startsWith('$(cat <<');
}

/** Options may come anywhere and in any cluster, so `rm -rf *` catches `rm x -f -r`. */
function inAnyOrder(expected: readonly string[], words: readonly Word[], open: boolean): Match {
  const options = expected.filter(isOption);
  if (!open && options.length === 0) return 'no';
  const given = words.filter((word) => isOption(word.prefix)).map((word) => word.prefix);
  const isGiven = (option: string): boolean =>
    option.startsWith('--')
      ? given.some((text) => text === option || text.startsWith(`${option}=`))
      : [...option.slice(1)].every((letter) =>
          given.some((text) => !text.startsWith('--') && text.includes(letter)),
        );
  const operands = words.filter((word) => !isOption(word.prefix) && word.text !== '--');
  const wanted = expected.filter((text) => !isOption(text) && text !== '--');
  const match = inOrder(wanted, operands, open);
  if (match === 'no' || options.every(isGiven)) return match;
  const mayHideOption = words.some(
    (word, index) =>
      !word.literal && /^(-|$)/.test(word.prefix) && !isMessage(word, words[index - 1]),
  );
  return open && mayHideOption ? 'maybe' : 'no';
}

/** Whether a restrictive rule describes the command, however it is spelled. */
export function catches(pattern: Pattern, command: SimpleCommand): Match {
  const [name, ...expected] = pattern.words;
  const program = programOf(command);
  if (program === undefined) return 'no';
  if (name === undefined) return 'yes';
  // Where file names ignore case, `Git` runs git.
  if (basename(name).toLowerCase() !== program.toLowerCase()) return 'no';
  const spellings = [command.words.slice(1)];
  const subcommand = subcommandOf(command);
  if (subcommand) spellings.push(subcommand.words);
  const matches = spellings.flatMap((words) => [
    inOrder(expected, words, pattern.open),
    inAnyOrder(expected, words, pattern.open),
  ]);
  if (matches.includes('yes')) return 'yes';
  return matches.includes('maybe') ? 'maybe' : 'no';
}
