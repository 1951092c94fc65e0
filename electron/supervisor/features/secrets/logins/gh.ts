import { join } from 'node:path';
import type { SecretGrant, SecretGrantOf } from '@shared/secret-grant';
import { parse } from 'yaml';
import { readArguments, valuesOf } from '../../../base/shell-syntax/arguments';
import { programOf } from '../../../base/shell-syntax/script';
import { subcommandOf } from '../../../base/shell-syntax/subcommand';
import type { Step } from '../../../engine/permissions/steps';
import { readGitFile } from '../../../engine/sandbox/git-config';
import type { Environment } from '../../../engine/sessions/environment';
import { causeOf, runOutside } from '../outside-program';
import type { Provision, ProvisionContext } from '../provision';
import { placeholderInjection } from '../proxy/placeholder-injection';

const PUBLIC_HOST = 'github.com';
const PUBLIC_API_HOSTS = ['api.github.com', 'uploads.github.com'];
const LOCAL_SUBCOMMANDS = ['alias', 'completion', 'config', 'help', 'version'];

/** The hosts at which the user is logged in. */
function loggedInHosts(env: Environment, home: string): string[] {
  const folder = env.GH_CONFIG_DIR ?? join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'gh');
  const byVariable = env.GH_TOKEN || env.GITHUB_TOKEN ? [PUBLIC_HOST] : [];
  try {
    const stored = parse(readGitFile(join(folder, 'hosts.yml')), { logLevel: 'error' });
    return [...new Set([...byVariable, ...Object.keys(stored ?? {})])];
  } catch {
    return byVariable;
  }
}

export function ghGrants(step: Step, env: Environment, home: string): SecretGrant[] {
  const subcommand = programOf(step) === 'gh' ? subcommandOf(step)?.name : undefined;
  if (subcommand === undefined || LOCAL_SUBCOMMANDS.includes(subcommand)) return [];
  const hosts = loggedInHosts(env, home);
  const [option] = valuesOf(
    readArguments(step.words.slice(1), { valued: '--hostname' }),
    '--hostname',
  );
  const assigned = step.assignments.find(({ name }) => name === 'GH_HOST')?.value;
  const host =
    option?.text ?? assigned ?? env.GH_HOST ?? (hosts.length === 1 ? hosts[0] : PUBLIC_HOST);
  return host !== undefined && hosts.includes(host) ? [{ kind: 'gh', host }] : [];
}

/** `gh` itself is asked for the token, as it knows whether that is in a file or a keyring. */
export async function provideGh(
  { host }: SecretGrantOf<'gh'>,
  context: ProvisionContext,
): Promise<Provision> {
  const argv = ['gh', 'auth', 'token', '--hostname', host];
  const result = await runOutside('gh', argv, context.outside);
  const token = result.stdout.trim();
  if (result.code !== 0 || token === '') {
    throw new Error(
      `gh has no token for ${host} (${causeOf(result)}). The operator can run "gh auth login".`,
    );
  }
  context.learn(token);
  const placeholder = context.placeholderFor(`gh ${host}`);
  const isPublic = host === PUBLIC_HOST;
  const scope = { hosts: isPublic ? PUBLIC_API_HOSTS : [host] };
  const value = async (): Promise<string> => token;
  return {
    env: {
      ...(isPublic
        ? { GH_TOKEN: placeholder }
        : { GH_ENTERPRISE_TOKEN: placeholder, GH_HOST: host }),
      // The user's own folder is hidden, and gh stops where it cannot read its settings.
      GH_CONFIG_DIR: '/tmp/.watchdeck-gh',
      GH_NO_UPDATE_NOTIFIER: '1',
    },
    injections: [placeholderInjection({ label: "the user's gh login", scope, placeholder, value })],
  };
}
