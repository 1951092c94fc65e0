import type { FileChange } from '@shared/rehearsal';
import { printable } from './report';

/** Behind a bar, so that no line of the agent's can pass for one of Watchdeck's. */
export function quoted(text: string): string[] {
  const lines = text.replace(/\n$/, '').split('\n');
  return lines.map((line) => `    | ${printable(line.replaceAll('\t', '    '))}`);
}

export function describeChange({ kind, path, note, diff }: FileChange): string[] {
  const heading = printable(`  ${kind}  ${path}${note ? `  (${note})` : ''}`);
  return [heading, ...(diff ? quoted(diff) : [])];
}
