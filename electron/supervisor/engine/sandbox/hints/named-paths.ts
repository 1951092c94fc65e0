import { resolve } from 'node:path';
import { realPathOf } from '../real-path';

/** Bounds the work on output that is nothing but errors. */
const MAX_LINES = 20;
const MAX_LINE_CHARS = 1000;

/** The real paths that the lines with some error name. */
export function pathsIn({ output, cwd }: { output: string; cwd: string }, error: RegExp): string[] {
  const lines = output.split('\n').filter((line) => error.test(line));
  const names = lines.slice(-MAX_LINES).flatMap((fullLine) => {
    // What comes before the first colon is the program that complains.
    const line = fullLine.slice(0, MAX_LINE_CHARS).replace(/^\S+: (line \d+: )?(?=.*: )/, '');
    const leading = /^(\/[^:]+): [^:]*$/.exec(line)?.[1];
    if (leading) return [leading];
    const quoted = [...line.matchAll(/(?<!\w)['"‘`]([^'"’`]+)['"’`]/g)].map((match) => match[1]);
    const absolute = line.replace('unix://', ' ').match(/(?<![\w.:/~-])\/[^\s:'"’`,;)]+/g) ?? [];
    const beforeCause = /([^\s:'"’]+): [^:]*$/.exec(line)?.[1];
    return quoted.length + absolute.length > 0 ? [...quoted, ...absolute] : [beforeCause];
  });
  return [...new Set(names.flatMap((name) => (name ? realPathOf(resolve(cwd, name)) : [])))];
}
