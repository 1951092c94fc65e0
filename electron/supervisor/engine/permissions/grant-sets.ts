import { isDeepStrictEqual } from 'node:util';
import { type Grants, type Network, NO_GRANTS, type PathGrant } from '@shared/boundary';
import type { SecretGrant } from '@shared/secret-grant';
import { hostIncludes } from './hosts';

export function isEmpty(grants: Grants): boolean {
  return grants.network === false && grants.paths.length === 0 && !grants.secrets?.length;
}

function mergeNetworks(first: Network, second: Network): Network {
  if (first === true || second === true) return true;
  return first && second ? [...new Set([...first, ...second])] : first || second;
}

/** A tree does not stand for a path inside it, which may be protected. Write implies read. */
function pathIncludes(granted: PathGrant, wanted: PathGrant): boolean {
  const isEnough = granted.access === 'write' || wanted.access === 'read';
  return isEnough && granted.path === wanted.path && granted.scope === wanted.scope;
}

function secretIncludes(granted: SecretGrant, wanted: SecretGrant): boolean {
  return isDeepStrictEqual(granted, wanted);
}

/** Leaves the field out where there are none, as in every grant that an earlier version stored. */
export function secretsField(secrets: readonly SecretGrant[]): Pick<Grants, 'secrets'> {
  const distinct = secrets.filter(
    (grant, index) => secrets.findIndex((other) => secretIncludes(other, grant)) === index,
  );
  return distinct.length > 0 ? { secrets: distinct } : {};
}

export function mergeGrants(...sets: Grants[]): Grants {
  let paths: PathGrant[] = [];
  for (const grant of sets.flatMap((set) => set.paths)) {
    if (paths.some((kept) => pathIncludes(kept, grant))) continue;
    paths = [...paths.filter((kept) => !pathIncludes(grant, kept)), grant];
  }
  return {
    network: sets.map((set) => set.network).reduce(mergeNetworks, NO_GRANTS.network),
    paths,
    ...secretsField(sets.flatMap((set) => set.secrets ?? [])),
  };
}

function missingNetwork(wanted: Network, held: Network): Network {
  if (held === true) return false;
  if (typeof wanted === 'boolean' || held === false) return wanted;
  const hosts = wanted.filter((host) => !held.some((granted) => hostIncludes(granted, host)));
  return hosts.length > 0 && hosts;
}

/** What `wanted` opens beyond `held`. `opens` says that a held tree opens a path inside it. */
export function missingGrants(
  wanted: Grants,
  held: Grants,
  opens: (tree: PathGrant, grant: PathGrant) => boolean,
): Grants {
  const isHeld = (grant: PathGrant): boolean =>
    held.paths.some((granted) => pathIncludes(granted, grant) || opens(granted, grant));
  const isMissing = (grant: SecretGrant): boolean =>
    !held.secrets?.some((granted) => secretIncludes(granted, grant));
  return {
    network: missingNetwork(wanted.network, held.network),
    paths: wanted.paths.filter((grant) => !isHeld(grant)),
    ...secretsField((wanted.secrets ?? []).filter(isMissing)),
  };
}
