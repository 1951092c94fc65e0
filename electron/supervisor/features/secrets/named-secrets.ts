import { isDeepStrictEqual } from 'node:util';
import type { NamedSecret } from '@shared/api/secrets';
import type { SecretGrantOf } from '@shared/secret-grant';
import type { Provision, ProvisionContext } from './provision';
import { placeholderInjection } from './proxy/placeholder-injection';
import type { SecretStore } from './store/secret-store';
import { Refusal } from './use-log';

export function grantOf({ name, hosts, methods, paths }: NamedSecret): SecretGrantOf<'named'> {
  return { kind: 'named', name, hosts, ...(methods && { methods }), ...(paths && { paths }) };
}

export function isCurrent(grant: SecretGrantOf<'named'>, store: SecretStore): boolean {
  return store.list().some((secret) => isDeepStrictEqual(grantOf(secret), grant));
}

/** The value is fetched before the launch, so that a locked keyring starts nothing. */
export async function provideNamed(
  grant: SecretGrantOf<'named'>,
  store: SecretStore,
  context: ProvisionContext,
): Promise<Provision> {
  const { name } = grant;
  const checkCurrent = (): void => {
    if (isCurrent(grant, store)) return;
    throw new Refusal(
      `The operator has removed or changed the secret ${name} since it was granted.`,
    );
  };
  checkCurrent();
  const fetched = await store.valueOf(name, context.outside.signal);
  const value = async (): Promise<string> => {
    checkCurrent();
    return fetched;
  };
  const placeholder = context.placeholderFor(name);
  const label = `the secret ${name}`;
  return {
    env: { [name]: placeholder },
    injections: [placeholderInjection({ label, scope: grant, placeholder, value })],
  };
}
