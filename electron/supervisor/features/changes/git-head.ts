import { join } from 'node:path';
import { readGitFile } from '../../engine/sandbox/git-config';
import type { Repository } from '../../engine/sandbox/git-repository';

const COMMIT_ID = /^[\da-f]{40,64}$/;
const SHORT_ID_CHARS = 12;

export interface GitHead {
  /** Absent where HEAD is detached. */
  branch?: string;
  /** Absent on a branch with no commit yet. */
  commit?: string;
}

/** Reads the files instead of running git, which would run whatever the repository configures. */
export function readHead({ gitDir, commonDir }: Repository): GitHead {
  const head = readGitFile(join(gitDir, 'HEAD')).trim();
  const branch = /^ref: refs\/heads\/(\S+)$/.exec(head)?.[1];
  const ref = `refs/heads/${branch}`;
  const packed = (): string | undefined =>
    readGitFile(join(commonDir, 'packed-refs'))
      .split('\n')
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0];
  const commit = branch ? readGitFile(join(commonDir, ref)).trim() || packed() : head;
  return { branch, commit: commit && COMMIT_ID.test(commit) ? commit : undefined };
}

/** Undefined where nothing moved. */
export function describeHeadMove(before: GitHead, after: GitHead): string | undefined {
  if (before.branch === after.branch && before.commit === after.commit) return undefined;
  const describe = ({ branch, commit }: GitHead): string =>
    `${branch ?? 'a detached HEAD'} at ${commit?.slice(0, SHORT_ID_CHARS) ?? 'no commit'}`;
  return `Git stays on ${describe(after)}. Before, it was on ${describe(before)}.`;
}
