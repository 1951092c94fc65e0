import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SecretGrant } from '@shared/secret-grant';
import { expandHome } from '../../../base/config/fields';
import { findOnPath } from '../../../base/runtime/find-program';
import { analyze } from '../../../base/shell-syntax/analyze';
import type { Case } from '../../../engine/permissions/case';
import { type GitContact, type GitStepPlan, planGit } from '../../../engine/permissions/git-plan';
import { stepsOf } from '../../../engine/permissions/steps';
import { addressOf, GitRemotes } from '../../../engine/sandbox/git-remotes';
import type { Provision, ProvisionContext } from '../provision';
import { provideHttpLogin } from './http-login';
import { LfsLogin } from './lfs-login';
import { httpRemoteOf, sshRemoteOf } from './remote-url';
import { LITERAL_SSH_KEY, provideSigner } from './signer';
import { provideSshLogins } from './ssh-login';

function hasCredentialHelper(home: string): boolean {
  const { settings } = new GitRemotes(undefined, home);
  return settings.some(({ name, value }) => name === 'credential.helper' && value !== '');
}

function loginGrant(
  { url, address, direction, forces, deletes }: Omit<GitContact, 'remote' | 'refspecs' | 'options'>,
  home: string,
): SecretGrant[] {
  const hasLogin =
    address.transport === 'ssh' ? sshRemoteOf(url) : httpRemoteOf(url) && hasCredentialHelper(home);
  if (!hasLogin) return [];
  return [{ kind: 'git', url, service: direction, ...((forces || deletes) && { forced: true }) }];
}

/** Before it uploads, the hook of Git LFS lists the remote's branches, which takes a fetch. */
function lfsGrants({ contacts, repository }: GitStepPlan, home: string): SecretGrant[] {
  if (repository === undefined || !existsSync(join(repository.commonDir, 'lfs'))) return [];
  return contacts
    .filter(({ direction }) => direction === 'push')
    .flatMap(({ remote, url }) => new GitRemotes(repository, home).urlsOf(remote ?? url, 'fetch'))
    .flatMap((url) => {
      const address = addressOf(url, repository.root, home);
      return loginGrant({ url, address, direction: 'fetch', forces: false, deletes: false }, home);
    });
}

function signingGrant({ signing, repository, folder }: GitStepPlan, home: string): SecretGrant[] {
  if (signing?.format === 'openpgp') {
    const key = signing.key ?? new GitRemotes(repository, home).value('user.email');
    return key ? [{ kind: 'sign', format: 'openpgp', key }] : [];
  }
  if (signing?.format !== 'ssh' || !signing.key) return [];
  const path = resolve(repository?.root ?? folder, expandHome(signing.key, home));
  return [
    { kind: 'sign', format: 'ssh', key: LITERAL_SSH_KEY.test(signing.key) ? signing.key : path },
  ];
}

/** The logins and keys that a line's git commands need. */
export function gitGrants({ gitPlan, home }: Case): SecretGrant[] {
  return gitPlan.flatMap((plan) => [
    ...plan.contacts.flatMap((contact) => loginGrant(contact, home)),
    ...lfsGrants(plan, home),
    ...signingGrant(plan, home),
  ]);
}

export async function provideGit(
  grants: readonly SecretGrant[],
  { command, cwd, home }: { command: string; cwd: string; home: string },
  context: ProvisionContext,
): Promise<Provision[]> {
  // A forced grant comes first, as it covers a plain push to the same remote too.
  const logins = grants
    .filter((grant) => grant.kind === 'git')
    .toSorted((first, second) => Number(second.forced ?? false) - Number(first.forced ?? false));
  const pushes = logins.some(({ service }) => service === 'push');
  const plans = pushes ? planGit(stepsOf(analyze(command).commands, cwd, home), home) : [];
  const folders = [...new Set([...plans.map(({ folder }) => folder), cwd])];
  const hasLfs = logins.length > 0 && findOnPath('git-lfs', context.outside.env) !== undefined;
  const lfs = hasLfs ? new LfsLogin(context.placeholderFor('git')) : undefined;
  const overHttp = logins.flatMap((grant) => {
    const remote = httpRemoteOf(grant.url);
    return remote ? provideHttpLogin(grant, remote, { folders, lfs }, context) : [];
  });
  const provisions = await Promise.all(overHttp);
  const overSsh = logins.flatMap((grant) => {
    const remote = sshRemoteOf(grant.url);
    return remote ? { grant, remote } : [];
  });
  if (overSsh.length > 0) provisions.push(provideSshLogins(overSsh, { folders, lfs }, context));
  if (lfs) provisions.push({ injections: [lfs] });
  const keys = grants.filter((grant) => grant.kind === 'sign');
  if (keys.length > 0) provisions.push(provideSigner(keys, context));
  return provisions;
}
