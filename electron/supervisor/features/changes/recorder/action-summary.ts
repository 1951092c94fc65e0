import { dirname, join } from 'node:path';
import type { ActionRecord } from '../../../base/history/checkpoints/action-store';
import { shownPath } from './change-report';
import { gitBlobId, objectsInGit } from './git-objects';
import type { ActionSummary } from './messages';
import { countKinds, historiesOf, type PathHistory, withoutFilledFolders } from './path-history';
import type { Store } from './store';

const MAX_TOLD_PATHS = 20;

/** Marks the deleted files whose content is in no object of the repository, and counts them. */
async function markNotInGit(
  store: Store,
  histories: PathHistory[],
  gitObjects: string | undefined,
): Promise<number> {
  const deleted = histories.flatMap(({ before, after, changes }) => {
    if (after !== undefined || before?.type !== 'file' || before.size === 0) return [];
    const { hash } = before;
    return { changes, blob: gitObjects && hash ? gitBlobId(store.contents.read(hash)) : undefined };
  });
  const blobs = deleted.flatMap(({ blob }) => blob ?? []);
  const emptyRepository = join(dirname(store.path), 'empty.git');
  const known =
    gitObjects && blobs.length > 0
      ? await objectsInGit(blobs, gitObjects, emptyRepository)
      : undefined;
  const lost = deleted.filter(({ blob }) => !blob || !known?.has(blob));
  if (lost.length === 0) return 0;
  store.write(() => {
    for (const change of lost.flatMap(({ changes }) => changes))
      store.changes.markNotInGit(change.id);
  });
  return lost.length;
}

/** What an action's row shows, and its first paths. `gitObjects` is the object folder of its workspace's repository. */
export async function summarize(
  store: Store,
  { id, missing }: ActionRecord,
  gitObjects: string | undefined,
): Promise<{ summary: ActionSummary; paths: string[] }> {
  if (missing !== undefined) return { summary: { checkpoint: { missing } }, paths: [] };
  const histories = withoutFilledFolders(historiesOf(store.changes.of(id)));
  const not_in_git = await markNotInGit(store, histories, gitObjects);
  const checkpoint = not_in_git > 0 ? { not_in_git } : undefined;
  const paths = histories.slice(0, MAX_TOLD_PATHS).map(shownPath);
  return { summary: { changes: countKinds(histories), checkpoint }, paths };
}
