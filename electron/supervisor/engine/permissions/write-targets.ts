import { hasOption, nameSet, readArguments, valuesOf } from '../../base/shell-syntax/arguments';
import {
  literalWord,
  programOf,
  type SimpleCommand,
  type Word,
} from '../../base/shell-syntax/script';

/** These change every file that they name. The value is their options that take a value. */
const CHANGE_ALL = new Map([
  ['rm', ''],
  ['rmdir', ''],
  ['unlink', ''],
  ['shred', '-n -s'],
  ['tee', ''],
  ['touch', '-d -r -t --date --reference'],
  ['mkdir', '-m --mode'],
  ['mkfifo', '-m --mode'],
  ['truncate', '-s -r --size --reference'],
]);
/** These write to their last operand. */
const COPY = nameSet('cp ln install rsync scp');
/** Their first operand is a mode or an owner. */
const CHANGE_ATTRIBUTES = nameSet('chmod chown chgrp');
/** The options by which a program is told where to write. */
const OUTPUT_OPTIONS = new Map([
  ['curl', '-o --output --output-dir'],
  ['wget', '-O -P --output-document --directory-prefix'],
  ['sort', '-o --output'],
  ['unzip', '-d'],
]);
const TARGET_FOLDER = '-t --target-directory';

function editedInPlace(words: Word[]): Word[] {
  const scriptOptions = '-e -f --expression --file';
  const found = readArguments(words, { valued: scriptOptions });
  if (!hasOption(found, '-i --in-place')) return [];
  return found.operands.slice(hasOption(found, scriptOptions) ? 0 : 1);
}

function deletedByFind(words: Word[]): Word[] {
  if (!words.some((word) => word.text === '-delete')) return [];
  const paths = words.filter((word) => !/^-[HLP]$/.test(word.text));
  const roots = paths.slice(
    0,
    paths.findIndex((word) => /^[-(!]/.test(word.text)),
  );
  return roots.length > 0 ? roots : [literalWord('.')];
}

function writtenByTar([first, ...rest]: Word[]): Word[] {
  if (first === undefined) return [];
  const letters = first.text.startsWith('-') ? first : literalWord(`-${first.text}`);
  const found = readArguments([letters, ...rest], { valued: '-f -C --file --directory' });
  if (hasOption(found, '-c -r -u --create')) return valuesOf(found, '-f --file');
  if (!hasOption(found, '-x --extract')) return [];
  return [valuesOf(found, '-C --directory').at(-1) ?? literalWord('.')];
}

function writtenByArguments(command: SimpleCommand): Word[] {
  const program = programOf(command) ?? '';
  const words = command.words.slice(1);
  const valued = CHANGE_ALL.get(program);
  if (valued !== undefined) return readArguments(words, { valued }).operands;
  const outputs = OUTPUT_OPTIONS.get(program);
  if (outputs !== undefined) return valuesOf(readArguments(words, { valued: outputs }), outputs);
  if (CHANGE_ATTRIBUTES.has(program)) {
    const { operands } = readArguments(words);
    return operands.slice(operands.length > 1 ? 1 : 0);
  }
  if (COPY.has(program) || program === 'mv') {
    const found = readArguments(words, { valued: program === 'rsync' ? '' : TARGET_FOLDER });
    const folders = valuesOf(found, TARGET_FOLDER);
    if (program === 'mv') return [...folders, ...found.operands];
    return folders.length > 0 ? folders : found.operands.slice(-1);
  }
  switch (program) {
    case 'sed':
    case 'perl':
      return editedInPlace(words);
    case 'find':
      return deletedByFind(words);
    case 'tar':
      return writtenByTar(words);
    case 'dd':
      return words
        .filter((word) => word.prefix.startsWith('of='))
        .map((word) => ({ ...word, text: word.text.slice(3), prefix: word.prefix.slice(3) }));
    default:
      return [];
  }
}

/** Writing to these changes no file. */
export function isStream(target: Word): boolean {
  return target.literal && /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/.test(target.text);
}

/** The files that a command's redirects write. */
export function redirectedTargets(command: SimpleCommand): Word[] {
  const targets = command.redirects.flatMap(({ kind, target }) => (kind === 'write' ? target : []));
  return targets.filter((target) => !isStream(target));
}

/** The paths that a command is seen to change. What an interpreter does cannot be seen. */
export function writeTargets(command: SimpleCommand): Word[] {
  const named = writtenByArguments(command).filter((word) => !isStream(word) && word.text !== '-');
  return [...redirectedTargets(command), ...named];
}
