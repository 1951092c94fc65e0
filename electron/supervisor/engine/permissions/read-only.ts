import {
  type Arguments,
  hasOption,
  nameSet,
  readArguments,
  valuesOf,
} from '../../base/shell-syntax/arguments';
import type { SimpleCommand, Word } from '../../base/shell-syntax/script';
import { plainArguments, standardProgram } from './matching';
import { isReadOnlyGit } from './read-only-git';

/** No argument makes these write a file or run another program. */
const ALWAYS = nameSet(`
  : [ [[ basename cat cd cksum cmp column comm cut df diff dirname du echo egrep expand expr false
  fgrep fold free grep groups head hexdump id jq ls md5sum nl nproc od paste printenv ps pwd
  readlink realpath rev seq sha1sum sha256sum sha512sum sleep stat strings tac tail tr true type
  uname uptime wc whereis which whoami exit
`);
const VERSION_ONLY = nameSet('node npm python python3 cc gcc clang make java ruby bash git');
const SHORT_VERSION_QUERIES = new Set(['node -v', 'npm -v', 'ruby -v', 'python -V', 'python3 -V']);
/** A script's own variable, such as that of a loop. Programs read names with `_`, like `http_proxy`. */
export const SCRIPT_VARIABLE = /^[a-z][a-z\d]*$/;
const FIND_EFFECTS = /^-(delete|execdir|ok|okdir|fprint|fprint0|fprintf|fls)$/;
const FIND_PATTERN_TESTS = /^-(i?name|i?path|i?regex|newer|type|m(ax|in)depth)$/;

/** sed reads a delimiter inside brackets as text, so brackets must close without holding one. */
function sedExpression(delimiter: string): string {
  const brackets = String.raw`\[(?!\^?\])(?:\[:\w+:\]|[^\][${delimiter}\n])+\]`;
  return String.raw`(?:\\[^\n]|${brackets}|[^\\[${delimiter}\n])*`;
}
const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|\+\d+|/${sedExpression('/')}/I?)`;
const SED_SUBSTITUTIONS = ['/', '|', '#', ','].map(
  (mark) =>
    String.raw`s[${mark}]${sedExpression(mark)}[${mark}](?:\\[^\n]|[^\\${mark}\n])*[${mark}][gpiI\d]*`,
);
const SED_PRINTING_COMMAND = new RegExp(
  `(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)? ?!?(?:[{}]|(?:[pdqnNlPDgGhHx=]|${SED_SUBSTITUTIONS.join('|')})(?=[\\s;}]|$))[\\s;]*`,
  'gy',
);

type Proof = (words: Word[]) => boolean;

/** Read-only unless one of the options `unsafe` is, or may be, among the arguments. */
function without(unsafe: string, valued = '', holds = (_: Arguments): boolean => true): Proof {
  return (words) => {
    const found = readArguments(words, { valued });
    return !found.uncertain && !hasOption(found, unsafe) && holds(found);
  };
}

/** A second operand is the file that these write. */
function hasNoOutputFile({ operands }: Arguments): boolean {
  return operands.length <= 1 && !operands[0]?.splits;
}

function sedOnlyPrints(found: Arguments): boolean {
  const given = valuesOf(found, '-e --expression');
  const scripts = given.length > 0 ? given : found.operands.slice(0, 1);
  return scripts.every(
    (script) => script.literal && script.text.trim().replace(SED_PRINTING_COMMAND, '') === '',
  );
}

function awkOnlyPrints({ options, operands: [program] }: Arguments): boolean {
  if (!program?.literal || options.some(({ name }) => name !== '-F' && name !== '-v')) return false;
  const text = program.text.replaceAll('||', '');
  const redirects = text.includes('print') && text.includes('>', text.indexOf('print'));
  return !redirects && !/system|getline|ARGV|inet|[|@]|\\\n/.test(text);
}

/** What `-exec` runs is a step of its own, provided that no doubt exists about where it ends. */
function findOnlyLists(words: Word[]): boolean {
  const actions = words.filter((word) => word.text === '-exec').length;
  if (actions > 1 || (actions === 1 && words.some((word) => !word.literal))) return false;
  return words.every((word, index) => {
    if (word.literal) return !FIND_EFFECTS.test(word.text);
    // In `-name -name "$X"`, the second `-name` is the value.
    const followsTest = FIND_PATTERN_TESTS.test(words[index - 1]?.text ?? '');
    const isValue =
      !word.splits && followsTest && /^([^-]|-(o|a|not)$)/.test(words[index - 2]?.prefix ?? '.');
    return isValue || /^[^-]/.test(word.prefix);
  });
}

/** `-v` evaluates a subscript, and so runs code. A computed word must not be able to stand for it. */
function testOnlyCompares(words: Word[]): boolean {
  return words.every((word, index) => {
    if (word.literal) return word.text !== '-v';
    return (
      !word.splits && words[index + 1]?.literal !== false && !words[index + 1]?.text.includes('[')
    );
  });
}

const PROOFS = new Map<string, Proof>([
  ['awk', without('', '-F -v', awkOnlyPrints)],
  ['base64', without('-o --output')],
  ['command', (words) => /^-[vV]$/.test(words[0]?.text ?? '')],
  [
    'date',
    without('-s --set', '-d -r -f --date', (found) =>
      found.operands.every((word) => word.prefix.startsWith('+')),
    ),
  ],
  ['env', (words) => words.length === 0],
  ['fd', without('-x -X --exec --exec-batch', '-e -t -E -d')],
  ['file', without('-C --compile -z -Z --uncompress')],
  ['find', findOnlyLists],
  ['hostname', (words) => words.length === 0],
  // `-v` and `%n` set a variable.
  ['printf', ([format]) => format?.literal === true && !/^-|%[^\sa-km-z%]*n/.test(format.text)],
  ['read', (words) => words.every(({ text }) => text === '-r' || SCRIPT_VARIABLE.test(text))],
  [
    'rg',
    without('--pre --hostname-bin -z --search-zip', '-e -g -t -T -A -B -C -m --regexp --glob'),
  ],
  ['sed', without('-i -I --in-place -f --file', '-e -l --expression --line-length', sedOnlyPrints)],
  ['set', (words) => words.every((word) => /^([-+][euxo]+|pipefail)$/.test(word.text))],
  ['sort', without('-o --output --compress-program -T --temporary-directory', '-k -t')],
  ['test', testOnlyCompares],
  ['tree', without('-o -R')],
  ['uniq', without('', '-f -s -w', hasNoOutputFile)],
  ['wait', (words) => words.length === 0],
  ['xxd', (words) => words.length === 1 && !words[0]?.splits],
]);

function asksVersion(program: string, [option, ...others]: Word[]): boolean {
  if (option === undefined || others.length > 0) return false;
  return option.text === '--version'
    ? VERSION_ONLY.has(program)
    : SHORT_VERSION_QUERIES.has(`${program} ${option.text}`);
}

/** Whether the program and its arguments are sure to change nothing. Redirects are judged apart. */
export function isReadOnly(command: SimpleCommand): boolean {
  const program = standardProgram(command);
  if (program === undefined) return false;
  if (ALWAYS.has(program)) return true;
  const words = plainArguments(command);
  if (asksVersion(program, words)) return true;
  return program === 'git' ? isReadOnlyGit(words) : (PROOFS.get(program)?.(words) ?? false);
}
