import { isUtf8 } from 'node:buffer';
import { relative } from 'node:path';
import { formatBytes } from '@shared/display/quantities';
import { unifiedDiff } from '@shared/display/unified-diff';
import { KIB } from '@shared/limits';
import { CHANGE_KINDS, type FileChange, type Rehearsal } from '@shared/rehearsal';
import { isWithin } from '../../engine/sandbox/real-path';
import type { Layer } from '../../engine/sandbox/sandbox';
import { Comparison, type Difference } from './comparison';
import type { Entry } from './entry';

export const MAX_LISTED_CHANGES = 500;
const MAX_DIFFED_FILE_BYTES = 256 * KIB;
const MAX_DIFF_CHARS = 32 * KIB;
const MAX_TOTAL_DIFF_CHARS = 512 * KIB;

type Detail = Pick<FileChange, 'diff' | 'note'>;

async function compareFiles({ before, after }: Difference, hasRoom: boolean): Promise<Detail> {
  const sizes = [before, after].flatMap((entry) => entry?.stats.size ?? []);
  const size = sizes.map(formatBytes).join(' to ');
  if (!hasRoom || Math.max(...sizes) > MAX_DIFFED_FILE_BYTES) return { note: `${size}, no diff` };
  const contents = await Promise.all([before, after].map((entry) => entry?.read()));
  if (contents.some((bytes) => bytes && (bytes.includes(0) || !isUtf8(bytes)))) {
    return { note: `binary, ${size}` };
  }
  const diff = unifiedDiff(contents[0]?.toString() ?? '', contents[1]?.toString() ?? '');
  if (diff.length <= MAX_DIFF_CHARS) return { diff: diff || undefined };
  return { diff: diff.slice(0, MAX_DIFF_CHARS), note: `${size}, diff cut short` };
}

function modeNote({ before, after }: Difference): string | undefined {
  if (!after || after.stats.isSymbolicLink()) return undefined;
  if (!before) return !after.isFolder && after.permissions & 0o111 ? 'executable' : undefined;
  if (before.permissions === after.permissions) return undefined;
  return `mode ${before.permissions.toString(8)} to ${after.permissions.toString(8)}`;
}

async function detailOf(difference: Difference, entry: Entry, hasRoom: boolean): Promise<Detail> {
  if (entry.stats.isFile()) return compareFiles(difference, hasRoom);
  if (entry.stats.isSymbolicLink()) return { note: `link to ${await entry.target()}` };
  return entry.isFolder ? {} : { note: 'a pipe or a socket' };
}

async function describe(
  difference: Difference,
  workspace: string,
  hasRoom: boolean,
): Promise<FileChange> {
  const { kind, path, before, after } = difference;
  const entry = (after ?? before) as Entry;
  const { diff, note } = await detailOf(difference, entry, hasRoom).catch(
    (): Detail => ({ note: 'unreadable' }),
  );
  const name = isWithin(path, workspace) ? relative(workspace, path) || '.' : path;
  const notes = [modeNote(difference), note].filter(Boolean).join(', ');
  return { kind, path: entry.isFolder ? `${name}/` : name, diff, note: notes || undefined };
}

/** Git's own files would sort first, and push the user's out of sight or off the list. */
function withGitDataLast(differences: Difference[]): Difference[] {
  const rank = ({ path }: Difference): number => Number(path.includes('/.git/'));
  return differences.toSorted((first, second) => rank(first) - rank(second));
}

/** Each kind has an equal claim on the list, so that a flood of one hides none of the others. */
function choose(groups: Difference[][]): Difference[] {
  let room = MAX_LISTED_CHANGES;
  const shares = new Map<Difference[], number>();
  for (const group of groups.toSorted((first, second) => first.length - second.length)) {
    const share = Math.min(group.length, Math.floor(room / (groups.length - shares.size)));
    shares.set(group, share);
    room -= share;
  }
  return groups.flatMap((group) => group.slice(0, shares.get(group)));
}

/** What a rehearsal did to the files: deletions first, as those are the hardest to undo. */
export async function fileChanges(
  layers: Layer[],
  workspace: string,
): Promise<Pick<Rehearsal, 'changes' | 'counts' | 'limits'>> {
  const comparison = new Comparison();
  for (const layer of layers) await comparison.add(layer);
  const differences = withGitDataLast(comparison.differences);
  const groups = CHANGE_KINDS.map((kind) => differences.filter((each) => each.kind === kind));

  const changes: FileChange[] = [];
  let diffChars = 0;
  for (const difference of choose(groups)) {
    const change = await describe(difference, workspace, diffChars < MAX_TOTAL_DIFF_CHARS);
    diffChars += change.diff?.length ?? 0;
    changes.push(change);
  }
  const [deleted = 0, changed = 0, created = 0] = groups.map((group) => group.length);
  const isCut = changes.length < differences.length;
  const limits = [
    comparison.gap ?? [],
    isCut ? `Only ${changes.length} of the changes are listed.` : [],
  ].flat();
  return { changes, counts: { deleted, changed, created }, limits };
}
