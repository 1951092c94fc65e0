import { expandHome } from '../../../base/config/fields';
import { type Outside, runOutside } from '../outside-program';

/** A setting of the user's or the system's. No repository is asked, as an agent can shape those. */
export async function userSetting(
  name: string,
  outside: Outside,
  url?: string,
): Promise<string | undefined> {
  const query = url === undefined ? ['--get', name] : ['--get-urlmatch', name, url];
  const { code, stdout } = await runOutside('git config', ['git', 'config', ...query], outside);
  return code === 0 ? expandHome(stdout.trim(), outside.env.HOME ?? '') : undefined;
}
