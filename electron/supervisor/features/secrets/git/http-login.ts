import { type SecretGrantOf, shortRemote } from '@shared/secret-grant';
import { causeOf, runOutside } from '../outside-program';
import type { Provision, ProvisionContext } from '../provision';
import {
  carries,
  fetchedOnce,
  hostAndPort,
  type Injection,
  type OutgoingRequest,
  toBase64,
} from '../proxy/injection';
import { Refusal } from '../use-log';
import type { LfsLogin } from './lfs-login';
import { LFS_OPERATIONS } from './lfs-messages';
import { PushGuard } from './push-guard';
import { userSetting } from './user-settings';

export const GIT_SERVICES = { fetch: 'git-upload-pack', push: 'git-receive-pack' } as const;

/** Asks the user's credential helpers, with no repository and so with none of its configuration. */
async function askHelpers(remote: URL, { outside, learn }: ProvisionContext): Promise<string> {
  const env = {
    ...outside.env,
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    GCM_INTERACTIVE: 'never',
  };
  const label = "The user's git credential helper";
  const argv = ['git', 'credential', 'fill'];
  const result = await runOutside(label, argv, { ...outside, env }, `url=${remote.href}\n\n`);
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}=(.*)$`, 'm').exec(result.stdout)?.[1];
  const password = field('password');
  if (result.code !== 0 || password === undefined) {
    throw new Error(
      `${label} has no login for ${remote.host} (${causeOf(result)}). The operator can log in with git in a terminal.`,
    );
  }
  learn(password);
  return toBase64(`${field('username') ?? ''}:${password}`);
}

/** Forges redirect between the spellings with and without `.git`. */
function pathsOf(remote: URL): string[] {
  const bare = remote.pathname.replace(/(\.git)?\/*$/, '');
  return [bare, `${bare}.git`];
}

/** Only the two requests of git's smart protocol, for this repository and this service. */
function isServiceRequest({ method, url }: OutgoingRequest, remote: URL, service: string): boolean {
  const ending = method === 'GET' ? `/info/refs?service=${service}` : `/${service}`;
  const isAllowed = pathsOf(remote).some((path) => url.pathname + url.search === path + ending);
  return isAllowed && url.origin === remote.origin && (method === 'GET' || method === 'POST');
}

/** Git sends a placeholder only once the server asks for a login, so a public fetch needs none. */
export async function provideHttpLogin(
  grant: SecretGrantOf<'git'>,
  remote: URL,
  { folders, lfs }: { folders: readonly string[]; lfs: LfsLogin | undefined },
  context: ProvisionContext,
): Promise<Provision> {
  const placeholder = context.placeholderFor('git');
  const login = fetchedOnce(() => askHelpers(remote, context));
  const injection: Injection = {
    label: "the user's git login",
    hosts: [hostAndPort(remote)],
    limit: `is only to ${grant.service} ${shortRemote(grant.url)}`,
    covers: (request) => isServiceRequest(request, remote, GIT_SERVICES[grant.service]),
    async apply(request): Promise<string[]> {
      const { headers, method } = request;
      if (!carries(headers, placeholder)) return [];
      if (grant.service === 'push' && method === 'POST' && !grant.forced) {
        if (headers['content-encoding']) throw new Refusal('A compressed push cannot be checked.');
        request.guard = new PushGuard(folders, context.outside);
      }
      const encoded = await login();
      headers.authorization = `Basic ${encoded}`;
      return [encoded];
    },
  };
  const lfsLogin = async (): Promise<{ authorization: string }> => ({
    authorization: `Basic ${await login()}`,
  });
  for (const path of pathsOf(remote)) {
    lfs?.addServer(`${remote.origin}${path}/info/lfs`, LFS_OPERATIONS[grant.service], lfsLogin);
  }
  const authorityFile = await userSetting('http.sslCAInfo', context.outside, remote.href);
  return {
    injections: [injection],
    // The empty value turns other helpers off, which would store the placeholder.
    gitConfig: [
      ['credential.helper', ''],
      ['credential.helper', `!printf 'username=watchdeck\\npassword=${placeholder}\\n' #`],
    ],
    authorityFiles: authorityFile === undefined ? [] : [authorityFile],
  };
}
