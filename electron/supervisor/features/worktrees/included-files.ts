import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { entryAt, isWithin, realPathOf } from '../../engine/sandbox/real-path';
import type { Git } from './host-git';
import { entriesOf } from './host-git';

const INCLUDE_FILE = '.worktreeinclude';

/** Copies the ignored files that `.worktreeinclude` names, in the syntax of `.gitignore`. */
export async function copyIncludedFiles(git: Git, from: string, to: string): Promise<void> {
  if (!existsSync(join(from, INCLUDE_FILE))) return;
  const listing = ['ls-files', '-z', '--others', '--ignored'];
  const named = entriesOf(await git([...listing, `--exclude-from=${INCLUDE_FILE}`]));
  if (named.length === 0) return;
  // It exits with 1 where none of them is ignored.
  const ignored = await git(['check-ignore', '-z', '--stdin'], named.join('\0')).catch(() => '');
  for (const name of entriesOf(ignored)) {
    const target = join(to, name);
    // A committed link could lead the copy out of the worktree.
    if (!isWithin(realPathOf(dirname(target)), to) || entryAt(target) !== undefined) continue;
    await cp(join(from, name), target, { recursive: true, verbatimSymlinks: true });
  }
}
