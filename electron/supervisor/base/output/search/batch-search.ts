import { relative } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import type { Masker } from '../../masking/masker';
import { findOnPath } from '../../runtime/find-program';
import type { OutputStore } from '../output-store';
import { contentsOf, type RipgrepResult, ripgrep } from './ripgrep';

/** Places only. The text is read afterwards, as a line can be megabytes long. */
const PLACE_ARGUMENTS = [
  ...['--with-filename', '--null', '--no-heading', '--max-columns=1'],
  ...['--line-number', '--column', '--byte-offset'],
];
const PLACE = /^([^\0]*)\0(\d+):(?:(\d+):)?(\d+):/;

export interface Query {
  pattern: string;
  /** For each execution. */
  maxHits: number;
  signal: AbortSignal;
  /** Set where an agent reads the hits. */
  masker?: Masker;
}

export interface Place {
  line: number;
  lineOffset: number;
  offset: number;
}

export interface Searched {
  execution: Execution;
  /** One more than `maxHits` where there are more. */
  places: Place[];
  isUnreadable: boolean;
}

/** ripgrep inflates with the gzip program, and without one searches the compressed bytes. */
function hasGzip(): boolean {
  return process.platform !== 'win32' && findOnPath('gzip', process.env) !== undefined;
}

function collect({ lines }: RipgrepResult, targetOf: (path: string) => Searched | undefined): void {
  for (const printed of lines) {
    const [, path = '', line, column = 1, start] = PLACE.exec(printed) ?? [];
    const lineOffset = Number(start);
    const place = { line: Number(line), lineOffset, offset: lineOffset + Number(column) - 1 };
    targetOf(path)?.places.push(place);
  }
}

function placeArguments({ maxHits }: Query): string[] {
  return [...PLACE_ARGUMENTS, `--max-count=${maxHits + 1}`];
}

async function searchFiles(
  files: Map<string, Searched>,
  folder: string,
  query: Query,
): Promise<void> {
  if (files.size === 0) return;
  const args = [...placeArguments(query), '--search-zip', '--', ...files.keys()];
  const result = await ripgrep({ ...query, args, cwd: folder });
  collect(result, (path) => files.get(path));
  if (result.complaint === undefined) return;
  const blamed = [...files].filter(([path]) => result.complaint?.includes(path));
  if (blamed.length === 0) throw new WatchdeckError('search_failed', result.complaint);
  for (const [, target] of blamed) target.isUnreadable = true;
}

async function searchStream(target: Searched, output: OutputStore, query: Query): Promise<void> {
  const args = [...placeArguments(query), '-'];
  try {
    const result = await output.withReader(target.execution, (reader) =>
      ripgrep({ ...query, args, input: contentsOf(reader) }),
    );
    collect(result, () => target);
    target.isUnreadable = result.complaint !== undefined;
  } catch (error) {
    if (!(error instanceof WatchdeckError)) throw error;
    target.isUnreadable = true;
  }
}

/** Finds the matching lines of each of these executions. */
export function searchBatch(
  executions: Execution[],
  output: OutputStore,
  query: Query,
): Promise<Searched[]> {
  return output.holdingFiles(async () => {
    const mustInflate = !hasGzip();
    const files = new Map<string, Searched>();
    const streams: Searched[] = [];
    const targets = executions.map((execution) => {
      const file = output.locate(execution);
      const target: Searched = { execution, places: [], isUnreadable: file === undefined };
      if (file?.isCompressed && mustInflate) streams.push(target);
      else if (file !== undefined) files.set(relative(output.folder, file.path), target);
      return target;
    });
    await searchFiles(files, output.folder, query);
    for (const target of streams) await searchStream(target, output, query);
    return targets;
  });
}
