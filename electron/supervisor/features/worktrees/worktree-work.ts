import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Worktree, WorktreeWork } from '@shared/api/hosting';
import { entryAt } from '../../engine/sandbox/real-path';
import type { Git } from './host-git';
import { entriesOf } from './host-git';

/** The work in a worktree that is in no commit, or in no remote. */
export async function inspectWork(
  git: Git,
  { path, base }: Worktree,
  maxKeptBytes: number,
): Promise<WorktreeWork> {
  const [status, log] = await Promise.all([
    // Git would obey the configuration of a repository that an agent made inside the worktree.
    git([
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=all',
      '--ignore-submodules=dirty',
    ]),
    git(['log', '-z', '--no-show-signature', '--format=%h %s', 'HEAD', '--not', '--remotes', base]),
  ]);
  const entries = entriesOf(status);
  const namesOf = (untracked: boolean): string[] =>
    entries.filter((entry) => entry.startsWith('??') === untracked).map((entry) => entry.slice(3));
  const [uncommitted, untracked] = [namesOf(false), namesOf(true)];
  // Git lists a folder only where it is a repository, whose history no checkpoint holds.
  const not_kept = [...uncommitted, ...untracked].filter(
    (name) => name.endsWith('/') || (entryAt(join(path, name))?.size ?? 0) > maxKeptBytes,
  );
  const work = { uncommitted, untracked, unpushed: entriesOf(log), not_kept };
  const times = entries.map((entry) => entryAt(join(path, entry.slice(3)))?.ctimeMs);
  return {
    ...work,
    digest: createHash('sha256')
      .update(JSON.stringify([work, times]))
      .digest('hex'),
  };
}
