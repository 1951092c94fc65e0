import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../../base/shell-syntax/script';
import type { ExecutionStep } from '../../engine/executions/steps';
import type { PreparedStep } from '../../engine/launch/launch';
import { GitRemotes } from '../../engine/sandbox/git-remotes';
import { findRepository } from '../../engine/sandbox/git-repository';
import type { Sessions } from '../../engine/sessions/sessions';

const STANDARD_FILTER = /^git-lfs (filter-process(?: --skip)?)$/;

/** The filter finds the repository's own objects through the alternate. Other repositories are as ever. */
function filterWithScratchStore(commonDir: string, filterArguments: string): string {
  return [
    `if [ "$(git rev-parse --path-format=absolute --git-common-dir)" = ${quote(commonDir)} ]; then`,
    `export GIT_ALTERNATE_OBJECT_DIRECTORIES=${quote(join(commonDir, 'objects'))};`,
    `exec git -c "lfs.storage=\${TMPDIR:-/tmp}/git-lfs" lfs ${filterArguments}; fi;`,
    `exec git-lfs ${filterArguments}`,
  ].join(' ');
}

/**
 * Even for `git status`, LFS stores each changed file that it looks at. Where git's data is
 * read-only, it gets a store in the session's temp folder for that.
 */
export function lfsStep(sessions: Sessions, home: string): ExecutionStep {
  return {
    async prepare({ authority, record }, { env }): Promise<PreparedStep> {
      if (authority.confinement !== 'kernel') return {};
      const repository = findRepository(sessions.get(record.session_id).workspace);
      if (repository === undefined || !existsSync(join(repository.commonDir, 'lfs'))) return {};
      const { commonDir } = repository;
      const isWritable = authority.grants.paths.some(
        ({ path, access }) => path === commonDir && access === 'write',
      );
      const configured = new GitRemotes(repository, home).value('filter.process', 'lfs');
      const filterArguments = STANDARD_FILTER.exec(configured ?? '')?.[1];
      if (isWritable || filterArguments === undefined) return {};
      const index = Number(env.GIT_CONFIG_COUNT) || 0;
      const setting = {
        GIT_CONFIG_COUNT: String(index + 1),
        [`GIT_CONFIG_KEY_${index}`]: 'filter.lfs.process',
        [`GIT_CONFIG_VALUE_${index}`]: filterWithScratchStore(commonDir, filterArguments),
      };
      return { changes: { env: { ...env, ...setting } } };
    },
  };
}
