import { relative } from 'node:path';
import { CHANGE_KINDS, type FileChange, type Rehearsal } from '@shared/rehearsal';
import {
  describeMode,
  describeSizes,
  diffContents,
  MAX_DIFFED_FILE_BYTES,
  MAX_TOTAL_DIFF_CHARS,
  takeEvenly,
} from '../../base/text/file-diff';
import { isWithin } from '../../engine/sandbox/real-path';
import type { Layer } from '../../engine/sandbox/sandbox';
import { Comparison, type Difference } from './comparison';
import type { Entry } from './entry';

export const MAX_LISTED_CHANGES = 500;

type Detail = Pick<FileChange, 'diff' | 'note'>;

async function compareFiles({ before, after }: Difference, hasRoom: boolean): Promise<Detail> {
  const sizes = [before, after].flatMap((entry) => entry?.stats.size ?? []);
  if (!hasRoom || Math.max(...sizes) > MAX_DIFFED_FILE_BYTES) {
    return { note: `${describeSizes(sizes)}, no diff` };
  }
  return diffContents(await before?.read(), await after?.read());
}

function modeNote({ before, after }: Difference): string | undefined {
  if (!after || after.stats.isSymbolicLink()) return undefined;
  return describeMode(before?.permissions, after.permissions, after.isFolder);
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
  for (const difference of takeEvenly(groups, MAX_LISTED_CHANGES)) {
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
