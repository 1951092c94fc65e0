import { MIB } from '@shared/limits';
import type { ContentStore } from '../../../base/history/checkpoints/content-store';
import {
  type FileState,
  hasSameContent,
  isSameState,
  type Omission,
  omissionOf,
  type PlainFile,
  type Transition,
} from '../../../base/history/checkpoints/file-state';
import { isText } from '../../../base/text/file-diff';
import { mergeLines } from '../../../base/text/merge-lines';

const MAX_MERGED_BYTES = 2 * MIB;

const OMISSIONS: Record<Omission, string> = {
  too_large: 'it is over the size limit',
  unreadable: 'it could not be read',
  no_room: 'the checkpoint store was full',
  left_out: 'it is left out of checkpoints',
};

/** What a path would hold without some changes, or why that cannot be known. */
export type Reversal = { state: FileState | undefined; isMerged: boolean } | { conflict: string };

export function describeOmission(state: FileState | undefined): string | undefined {
  const omission = omissionOf(state);
  return omission && `not covered: ${OMISSIONS[omission]}`;
}

function mergeFiles(files: PlainFile[], contents: ContentStore): PlainFile | undefined {
  const texts: string[] = [];
  for (const { hash, size } of files) {
    const bytes = hash && size <= MAX_MERGED_BYTES ? contents.read(hash) : undefined;
    if (bytes === undefined || !isText(bytes)) return undefined;
    texts.push(bytes.toString());
  }
  const [base = '', first = '', second = ''] = texts;
  const merged = mergeLines(base, first, second);
  if (merged === undefined) return undefined;
  const bytes = Buffer.from(merged);
  return { type: 'file', mode: 0, size: bytes.length, version: '', hash: contents.add(bytes) };
}

/** Content and mode are taken back apart, so that a later change of one spares the other. */
function reverseFile(
  current: PlainFile,
  before: PlainFile,
  after: PlainFile,
  contents: ContentStore,
): Reversal {
  const mode = current.mode === after.mode ? before.mode : current.mode;
  if (hasSameContent(before, after) || hasSameContent(current, before)) {
    return { state: { ...current, mode }, isMerged: false };
  }
  if (hasSameContent(current, after)) return { state: { ...before, mode }, isMerged: false };
  const merged = mergeFiles([after, current, before], contents);
  if (merged === undefined) return { conflict: 'a later edit cannot be merged with it' };
  return { state: { ...merged, mode }, isMerged: true };
}

function reverseRun(
  current: FileState | undefined,
  { before, after }: Transition,
  contents: ContentStore,
): Reversal {
  if (isSameState(current, before)) return { state: current, isMerged: false };
  // What is overwritten must be in the store too, or the undo could not be undone.
  const omission = describeOmission(before) ?? describeOmission(current);
  if (omission !== undefined) return { conflict: omission };
  if (isSameState(current, after)) return { state: before, isMerged: false };
  if (current?.type === 'file' && before?.type === 'file' && after?.type === 'file') {
    return reverseFile(current, before, after, contents);
  }
  if (current === undefined) return { conflict: 'it has been deleted since' };
  if (current.type === 'folder' && before?.type === 'folder') {
    return { state: current, isMerged: false };
  }
  return { conflict: after ? 'it has changed since' : 'something else has been put there since' };
}

/** Takes runs of changes out of a path's present state, newest first. Merged contents are stored. */
export function reverse(
  current: FileState | undefined,
  runs: Transition[],
  contents: ContentStore,
): Reversal {
  let result = { state: current, isMerged: false };
  for (const run of runs.toReversed()) {
    const step = reverseRun(result.state, run, contents);
    if ('conflict' in step) return step;
    result = { state: step.state, isMerged: result.isMerged || step.isMerged };
  }
  return result;
}
