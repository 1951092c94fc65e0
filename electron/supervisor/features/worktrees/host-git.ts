import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, WatchdeckError } from '@shared/errors';
import { MIB } from '@shared/limits';
import { findOnPath } from '../../base/runtime/find-program';
import type { Environment } from '../../engine/sessions/environment';

const MAX_OUTPUT_BYTES = 64 * MIB;
/** This git runs outside the sandbox, and hooks often call scripts that an agent can write. */
const NO_PROGRAMS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

/** Runs the user's git in one folder, and gives what it printed. */
export type Git = (words: string[], input?: string) => Promise<string>;

export function hostGit(cwd: string, environment: Environment): Git {
  const inherited = Object.entries(environment).filter(
    ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
  };
  return async (words, input = '') => {
    const program = findOnPath('git', environment);
    if (program === undefined)
      throw new WatchdeckError('git_failed', 'Worktrees need git, which is not on PATH.');
    const running = promisify(execFile)(program, [...NO_PROGRAMS, ...words], {
      cwd,
      env,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    running.child.stdin?.on('error', () => {}).end(input);
    try {
      return (await running).stdout;
    } catch (error) {
      const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      throw new WatchdeckError('git_failed', `git ${words[0]} failed in ${cwd}: ${cause}`);
    }
  };
}

export function succeeds(running: Promise<unknown>): Promise<boolean> {
  return running.then(
    () => true,
    () => false,
  );
}

/** The entries of a listing that was asked for with `-z`. */
export function entriesOf(listing: string): string[] {
  return listing.split('\0').filter(Boolean);
}
