import { resolve } from 'node:path';
import { realPathOf } from '../real-path';

/** Bounds the work on output that is nothing but errors. */
const MAX_LINES = 20;
const MAX_LINE_CHARS = 1000;

/** How far above its cause a message may name the path, as Cargo's and Python's do. */
const CONTEXT_LINES = 3;

interface Output {
  output: string;
  cwd: string;
}

export interface NamedPath {
  path: string;
  /** The error's line, the few before it, and the first frame of a stack trace after it. */
  message: string;
}

function namesIn(fullLine: string): string[] {
  // What comes before the first colon is the program that complains.
  const line = fullLine.replace(/^\S+: (line \d+: )?(?=.*: )/, '');
  const leading = /^(\/[^:]+): [^:]*$/.exec(line)?.[1];
  if (leading) return [leading];
  const quoted = [...line.matchAll(/(?<!\w)['"‘`]([^'"’`]+)['"’`]/g)].map(([, name = '']) => name);
  const unquoted = quoted.reduce((rest, name) => rest.replace(name, ''), line);
  const absolute = unquoted.replace('unix://', ' ').match(/(?<![\w.:/~-])\/[^\s:'"’`,;)]+/g) ?? [];
  if (quoted.length + absolute.length > 0) return [...quoted, ...absolute];
  const beforeCause = /([^\s:'"’]+): [^:]*$/.exec(line)?.[1];
  // A word such as `OSError` or `cause` stands there as well as a file's name does.
  return beforeCause && !/(error|exception|cause|fatal)$/i.test(beforeCause) ? [beforeCause] : [];
}

/** The real paths that the lines with some error name, each with its message. */
export function namedPathsIn({ output, cwd }: Output, error: RegExp): NamedPath[] {
  const lines = output.split('\n').map((line) => line.slice(0, MAX_LINE_CHARS));
  const indexes = lines.flatMap((line, index) => (error.test(line) ? index : []));
  return indexes.slice(-MAX_LINES).flatMap((index) => {
    const context = lines.slice(Math.max(0, index - CONTEXT_LINES), index + 1);
    const frame = /^\s+at .*/.exec(lines[index + 1] ?? '') ?? [];
    const message = [...context, ...frame].join('\n');
    const own = namesIn(lines[index] ?? '');
    const names =
      own.length === 0 && /\bcaused? ?(by)?:/i.test(message) ? context.flatMap(namesIn) : own;
    return names.map((name) => ({ path: realPathOf(resolve(cwd, name)), message }));
  });
}

export function pathsIn(output: Output, error: RegExp): string[] {
  return [...new Set(namedPathsIn(output, error).map(({ path }) => path))];
}
