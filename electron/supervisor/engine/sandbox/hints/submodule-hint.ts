import { dirname } from 'node:path';
import type { Hint } from '@shared/execution';
import { shortRemote } from '@shared/secret-grant';
import { quote } from '../../../base/shell-syntax/script';
import { addressOf } from '../git-remotes';
import { findRepository } from '../git-repository';
import type { Failure } from './failure';
import { makeHint } from './hint';

const FAILED_CLONE = /^fatal: clone of '(.+)' into submodule path '(\/.+)' failed$/gm;
/** Git's words for a placeholder that the server turned down. */
const REFUSED_LOGIN = /^fatal: Authentication failed for '/m;

/** The repository that holds a submodule, and is itself none. */
function outermostRoot(submodule: string): string | undefined {
  const parent = findRepository(dirname(submodule));
  if (!parent?.gitDir.includes('/modules/')) return parent?.root;
  return outermostRoot(parent.root) ?? parent.root;
}

/** A repository names its submodules only once it is cloned, so the line's card could not. */
export function submoduleLoginHint(failure: Failure): Hint | undefined {
  const { command, output, cwd, home, authority } = failure;
  if (failure.lacksGitGate || !/\s--recurs(ive|e-submodules)\b/.test(command)) return undefined;
  const { secrets = [] } = authority.grants;
  for (const [, url = '', path = ''] of output.matchAll(FAILED_CLONE)) {
    const isGranted = secrets.some((grant) => grant.kind === 'git' && grant.url === url);
    const wantsLogin = addressOf(url, cwd, home).transport === 'ssh' || REFUSED_LOGIN.test(output);
    const root = outermostRoot(path);
    if (isGranted || !wantsLogin || root === undefined) continue;
    return makeHint(
      'git',
      `The submodule ${shortRemote(url)} needs the user's login, and was not known when this line was allowed.`,
      `Run \`git -C ${quote(root)} submodule update --init --recursive\`, whose card names it.`,
    );
  }
  return undefined;
}
