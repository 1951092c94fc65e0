import type { Failure } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { Option } from 'commander';

const MAX_CELL_CHARS = 100;

export interface JsonOption {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

/** Shows what would move the cursor, recolour the terminal or reorder the line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const named = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }[character];
    return named ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
}

let hasPrintedJson = false;

/** A command prints one JSON document. A failure after it shows in stderr and in the exit status. */
export function reportFailureAsJson(error: Failure): void {
  if (!hasPrintedJson) console.log(JSON.stringify({ error }));
}

/** Prints `value` as JSON, or else as `describe` words it. */
export function report<Value>(
  options: JsonOption,
  value: Value,
  describe: (value: Value) => string,
): void {
  hasPrintedJson ||= options.json === true;
  console.log(options.json ? JSON.stringify(value, undefined, 2) : describe(value));
}

function cell(text: string): string {
  const shown = printable(text.slice(0, MAX_CELL_CHARS + 1));
  return shown.length > MAX_CELL_CHARS ? `${shown.slice(0, MAX_CELL_CHARS - 1)}…` : shown;
}

/** Aligned columns under their headings, or `empty` where there are no rows. */
export function table<Row>(
  rows: readonly Row[],
  columns: Record<string, (row: Row) => string>,
  empty: string,
): string {
  if (rows.length === 0) return empty;
  const readers = Object.values(columns);
  const lines = [
    Object.keys(columns),
    ...rows.map((row) => readers.map((read) => cell(read(row)))),
  ];
  const widths = readers.map((_, column) =>
    Math.max(...lines.map((line) => line[column]?.length ?? 0)),
  );
  const align = (line: string[]): string =>
    line.map((text, column) => text.padEnd(widths[column] ?? 0)).join('  ');
  return lines.map((line) => align(line).trimEnd()).join('\n');
}

/** Local time, in the order that sorts. */
export function timeCell(at: number): string {
  return new Date(at).toLocaleString('sv-SE');
}

export function stateCell({ state, ending, exit_code, signal, outcome }: Execution): string {
  if (ending === undefined) return state;
  if (exit_code === undefined) return [ending, signal].join(' ').trim();
  const isPlain = outcome === 'success' || outcome === 'failure';
  return isPlain ? `exit ${exit_code}` : `exit ${exit_code} (${outcome})`;
}

export function boundaryCell({ sandbox }: Execution): string {
  return { full: 'confined', partial: 'partial', none: 'unconfined' }[sandbox.enforcement];
}
