import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findRepository } from '../../engine/sandbox/git-repository';

const LOCK_WAIT_MS = 2000;
const LOCK_POLL_MS = 25;
const GIT_TIMEOUT_MS = 5000;

/** A checkout writes its files first, and lists them in the index when it lets go of this lock. */
async function isIndexSettled(gitDir: string): Promise<boolean> {
  for (let waited = 0; existsSync(join(gitDir, 'index.lock')); waited += LOCK_POLL_MS) {
    if (waited >= LOCK_WAIT_MS) return false;
    await sleep(LOCK_POLL_MS);
  }
  return true;
}

/** True only where it is certain that git does not track the path. */
export async function isUntracked(path: string): Promise<boolean> {
  if (path.split(sep).includes('.git')) return true;
  const repository = findRepository(dirname(path));
  if (repository === undefined || !existsSync(join(repository.gitDir, 'HEAD'))) return true;
  const { root, gitDir } = repository;
  if (!(await isIndexSettled(gitDir))) return false;
  // The repository's configuration may be a command's. These leave it no program to name.
  const options = ['-c', 'core.fsmonitor=false', '--no-pager', '--literal-pathspecs'];
  const env = { PATH: process.env.PATH, GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
  const place = ['--git-dir', gitDir, '--work-tree', root];
  try {
    const { stdout } = await promisify(execFile)(
      'git',
      ['-C', root, ...place, ...options, 'ls-files', '--', relative(root, path)],
      { cwd: '/', env, timeout: GIT_TIMEOUT_MS },
    );
    return stdout === '';
  } catch {
    return false;
  }
}
