import {
  type Arguments,
  findOptions,
  hasOption,
  nameSet,
  readArguments,
  valuesOf,
} from './arguments';
import {
  type Assignment,
  literalWord,
  programOf,
  type SimpleCommand,
  UNKNOWN_WORDS,
  type Word,
} from './script';
import { subcommandOf } from './subcommand';

/** What a command starts in its turn. */
export interface Wrapped {
  commands?: Word[][];
  /** Shell text that it runs. */
  scripts?: Word[];
  assignments?: Assignment[];
  /** It has no effect of its own. */
  transparent: boolean;
}

interface Launcher {
  valued?: string;
  /** Operands of its own before the command, such as a duration. */
  ownOperands?: number;
  /** The options that keep it transparent. Absent where it never is. */
  harmless?: string;
}

/** Programs that run the rest of their arguments as a command. */
const LAUNCHERS = new Map<string, Launcher>([
  ['builtin', { harmless: '' }],
  ['command', { harmless: '-p' }],
  ['exec', { valued: '-a', harmless: '' }],
  ['nice', { valued: '-n --adjustment', harmless: '-n --adjustment' }],
  ['stdbuf', { valued: '-i -o -e --input --output --error', harmless: '-i -o -e' }],
  ['time', { valued: '-f -o --format --output', harmless: '-p -v -f' }],
  [
    'timeout',
    {
      valued: '-k -s --kill-after --signal',
      ownOperands: 1,
      harmless: '-k -s -v --kill-after --signal --foreground --preserve-status',
    },
  ],
  ['env', { valued: '-u -C -S -a --unset --chdir --split-string --argv0', harmless: '' }],
  ['nohup', { harmless: '' }],
  ['setsid', {}],
  ['coproc', {}],
  ['busybox', {}],
  ['unbuffer', {}],
  ['ionice', { valued: '-c -n --class --classdata' }],
  ['chrt', { ownOperands: 1 }],
  ['taskset', { ownOperands: 1 }],
  ['chroot', { ownOperands: 1 }],
  ['flock', { valued: '-w -E --timeout --conflict-exit-code', ownOperands: 1 }],
  ['strace', { valued: '-e -o -p -s -u -E -P' }],
  ['sudo', { valued: '-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir' }],
  ['doas', { valued: '-u -C' }],
  ['npx', { valued: '-p -c --package --call' }],
  ['xvfb-run', { valued: '-n -s -e -f -p -w --server-num --server-args' }],
]);

export const SHELLS = nameSet('sh bash dash zsh ksh ash');
const FIND_ACTIONS = nameSet('-exec -execdir -ok -okdir');
const XARGS_VALUED =
  '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var';

function hasOnly(found: Arguments, names: string): boolean {
  return !found.uncertain && findOptions(found, names).length === found.options.length;
}

function joined(words: readonly Word[]): Word {
  const isKnown = words.every((word) => word.literal);
  return isKnown ? literalWord(words.map((word) => word.text).join(' ')) : UNKNOWN_WORDS;
}

/** Marks the words in which `find` or `xargs` puts a name of its own choosing. */
function withPlaceholder(words: readonly Word[], placeholder: string): Word[] {
  return words.map((word) => {
    const at = word.text.indexOf(placeholder);
    return at < 0 ? word : { ...word, literal: false, prefix: word.prefix.slice(0, at) };
  });
}

/** Removes the leading `NAME=value` words. */
function takeAssignments(words: Word[]): Assignment[] {
  const count = words.findIndex((word) => !word.prefix.includes('='));
  return words.splice(0, count < 0 ? words.length : count).map(({ text, literal }) => {
    const equals = text.indexOf('=');
    return { name: text.slice(0, equals), value: literal ? text.slice(equals + 1) : undefined };
  });
}

function unwrapLauncher(program: string, launcher: Launcher, rest: Word[]): Wrapped | undefined {
  const found = readArguments(rest, { valued: launcher.valued, stopAtOperand: true });
  if (program === 'command' && hasOption(found, '-v -V')) return undefined;
  const words = found.operands.slice(launcher.ownOperands ?? 0);
  if (program === 'flock' && /^(-c|--command)$/.test(words[0]?.text ?? '')) {
    return { scripts: words.slice(1, 2), transparent: false };
  }
  const split = program === 'env' ? valuesOf(found, '-S --split-string') : [];
  if (split.length > 0) return { scripts: [joined([...split, ...words])], transparent: false };
  const emptiesEnvironment = program === 'env' && words[0]?.text === '-';
  if (emptiesEnvironment) words.shift();
  const assignments = ['env', 'sudo', 'time'].includes(program) ? takeAssignments(words) : [];
  if (words.length === 0) return undefined;
  const transparent =
    launcher.harmless !== undefined && hasOnly(found, launcher.harmless) && !emptiesEnvironment;
  return { commands: [words], assignments, transparent };
}

function unwrapShell(command: SimpleCommand): Wrapped | undefined {
  // A shell reads `+e` as it does `-e`.
  const rest = command.words
    .slice(1)
    .map((word) =>
      /^\+[a-zA-Z]+$/.test(word.text) ? literalWord(`-${word.text.slice(1)}`) : word,
    );
  const found = readArguments(rest, { valued: '-o -O --rcfile --init-file', stopAtOperand: true });
  // The other shells have syntax of their own, which bash's grammar does not show.
  const isLikeBash = /^(ba|da)?sh$/.test(programOf(command) ?? '');
  const transparent = isLikeBash && hasOnly(found, '-c -e -u -x -o -l --noprofile --norc');
  if (hasOption(found, '-c')) return { scripts: found.operands.slice(0, 1), transparent };
  if (found.uncertain) return { scripts: [UNKNOWN_WORDS], transparent: false };
  if (hasOption(found, '-n --version --help')) return undefined;
  const file = found.operands[0];
  if (file && !hasOption(found, '-s') && !/^(-$|\/dev\/)/.test(file.prefix)) return undefined;
  const input = command.redirects.findLast((redirect) => redirect.kind !== 'write');
  return { scripts: [input?.kind === 'text' ? input.target : UNKNOWN_WORDS], transparent: false };
}

function unwrapXargs(rest: Word[]): Wrapped | undefined {
  const found = readArguments(rest, { valued: XARGS_VALUED, stopAtOperand: true });
  if (found.operands.length === 0) return undefined;
  const [replace] = findOptions(found, '-I -i --replace');
  const words = replace
    ? withPlaceholder(found.operands, replace.value?.text ?? '{}')
    : [...found.operands, UNKNOWN_WORDS];
  return { commands: [words], transparent: hasOnly(found, '-0 -r -t -d -I -L -n -P --null') };
}

function unwrapFind(rest: Word[]): Wrapped | undefined {
  const commands: Word[][] = [];
  let current: Word[] | undefined;
  for (const word of rest) {
    if (current === undefined) {
      if (!FIND_ACTIONS.has(word.text)) continue;
      current = [];
      commands.push(current);
    } else if (word.text === ';') {
      current = undefined;
    } else if (word.text === '+' && current.at(-1)?.text === '{}') {
      current.splice(-1, 1, { ...UNKNOWN_WORDS, text: '{}' });
      current = undefined;
    } else current.push(word);
  }
  if (commands.length === 0) return undefined;
  return { commands: commands.map((words) => withPlaceholder(words, '{}')), transparent: false };
}

function unwrapGit(command: SimpleCommand): Wrapped | undefined {
  const git = subcommandOf(command);
  if (git === undefined) return undefined;
  const [, action, ...rest] = git.words;
  if (valuesOf(git, '-c').some((setting) => /^alias\./i.test(setting.text))) {
    return { scripts: [UNKNOWN_WORDS], transparent: false };
  }
  if (git.name === 'rebase') {
    const found = readArguments(git.words.slice(1), { valued: '-x -s -X --exec --onto' });
    return { scripts: valuesOf(found, '-x --exec'), transparent: false };
  }
  if (git.name === 'bisect' && action?.text === 'run')
    return { commands: [rest], transparent: false };
  if (git.name === 'submodule' && action?.text === 'foreach') {
    const { operands } = readArguments(rest, { stopAtOperand: true });
    return { scripts: [joined(operands)], transparent: false };
  }
  return undefined;
}

/** Undefined where the command is not known to start another. */
export function unwrap(command: SimpleCommand): Wrapped | undefined {
  const program = programOf(command) ?? '';
  const rest = command.words.slice(1);
  const launcher = LAUNCHERS.get(program);
  if (launcher) return unwrapLauncher(program, launcher, rest);
  if (SHELLS.has(program)) return unwrapShell(command);
  switch (program) {
    case 'xargs':
      return unwrapXargs(rest);
    case 'find':
      return unwrapFind(rest);
    case 'git':
      return unwrapGit(command);
    case 'eval':
      return {
        scripts: [joined(rest[0]?.text === '--' ? rest.slice(1) : rest)],
        transparent: true,
      };
    case 'trap':
      return { scripts: readArguments(rest).operands.slice(0, -1).slice(0, 1), transparent: false };
    case 'alias':
      return rest.length > 0 ? { scripts: [UNKNOWN_WORDS], transparent: false } : undefined;
    case 'watch': {
      const { operands } = readArguments(rest, { valued: '-n --interval', stopAtOperand: true });
      return { scripts: [joined(operands)], transparent: false };
    }
    case 'su':
    case 'script': {
      const found = readArguments(rest, { valued: '-c --command' });
      return { scripts: valuesOf(found, '-c --command'), transparent: false };
    }
    default:
      return undefined;
  }
}
