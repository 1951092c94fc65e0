import type { Environment } from '../../../engine/sessions/environment';

/**
 * Reads history in a repository that an agent may have shaped. Nothing is fetched, no program of
 * its configuration runs, and nothing that can redraw its history is heeded.
 */
export function repositoryQuery(
  folder: string,
  args: readonly string[],
  env: Environment,
): { args: string[]; env: Environment } {
  const settings = ['core.commitGraph=false', 'core.fsmonitor=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  return {
    args: ['--no-pager', '--no-replace-objects', ...settings, '-C', folder, ...args],
    env: {
      ...env,
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_NO_LAZY_FETCH: '1',
      GIT_GRAFT_FILE: '/dev/null',
    },
  };
}
