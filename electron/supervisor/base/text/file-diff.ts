import { isUtf8 } from 'node:buffer';
import { formatBytes } from '@shared/display/quantities';
import { unifiedDiff } from '@shared/display/unified-diff';
import { KIB } from '@shared/limits';
import type { FileChange } from '@shared/rehearsal';

export const MAX_DIFFED_FILE_BYTES = 256 * KIB;
/** For all the diffs of one answer. */
export const MAX_TOTAL_DIFF_CHARS = 512 * KIB;
const MAX_DIFF_CHARS = 32 * KIB;

export interface FileDiff extends Pick<FileChange, 'diff' | 'note'> {
  added_lines?: number;
  removed_lines?: number;
}

export function isText(bytes: Buffer): boolean {
  return !bytes.includes(0) && isUtf8(bytes);
}

/** Such as `2 KB to 3 KB`, or one size for a file that was created or deleted. */
export function describeSizes(sizes: number[]): string {
  return sizes.map(formatBytes).join(' to ');
}

/** A side is undefined where the file does not exist. */
export function diffContents(before: Buffer | undefined, after: Buffer | undefined): FileDiff {
  const contents = [before, after].filter((bytes) => bytes !== undefined);
  const size = describeSizes(contents.map((bytes) => bytes.length));
  if (!contents.every(isText)) return { note: `binary, ${size}` };
  const diff = unifiedDiff(before?.toString() ?? '', after?.toString() ?? '');
  const lines = diff.split('\n');
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  const counts = { added_lines: count('+'), removed_lines: count('-') };
  if (diff.length <= MAX_DIFF_CHARS) return { ...counts, diff: diff || undefined };
  return { ...counts, diff: diff.slice(0, MAX_DIFF_CHARS), note: `${size}, diff cut short` };
}

/** For a file's or a folder's permissions. `before` is undefined where it is new. */
export function describeMode(
  before: number | undefined,
  after: number,
  isFolder: boolean,
): string | undefined {
  if (before === undefined) return !isFolder && after & 0o111 ? 'executable' : undefined;
  return before === after ? undefined : `mode ${before.toString(8)} to ${after.toString(8)}`;
}

/** Each group has an equal claim on the room, so that a flood in one hides none of the others. */
export function takeEvenly<Item>(groups: Item[][], limit: number): Item[] {
  let room = limit;
  const shares = new Map<Item[], number>();
  for (const group of groups.toSorted((first, second) => first.length - second.length)) {
    const share = Math.min(group.length, Math.floor(room / (groups.length - shares.size)));
    shares.set(group, share);
    room -= share;
  }
  return groups.flatMap((group) => group.slice(0, shares.get(group)));
}
