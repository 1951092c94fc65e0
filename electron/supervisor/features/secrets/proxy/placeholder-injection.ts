import { describeSecretScope, type SecretScope } from '@shared/secret-grant';
import { isLoopbackAddress } from '../../../base/runtime/addresses';
import { hostIncludes } from '../../../engine/permissions/hosts';
import { carries, type Injection, isUnderPath, type OutgoingRequest, swap } from './injection';

/** Many servers take the method from one of these, in place of the request's own. */
const METHOD_OVERRIDES = ['x-http-method-override', 'x-http-method', 'x-method-override'];

interface PlaceholderSecret {
  label: string;
  scope: SecretScope;
  placeholder: string;
  value(): Promise<string>;
}

/** In the clear, a secret goes only to this machine, or to a port 80 that the operator named. */
function isSafeInTransit({ url, destination: { host, port } }: OutgoingRequest): boolean {
  const isLocal = host === 'localhost' || isLoopbackAddress(host);
  return url.protocol === 'https:' || isLocal || port === 80;
}

function isInScope(request: OutgoingRequest, { methods, paths }: SecretScope): boolean {
  const { method, url, headers } = request;
  const asked = [method, ...METHOD_OVERRIDES.flatMap((name) => headers[name] ?? [])];
  if (methods && !asked.every((each) => methods.includes(each))) return false;
  return paths?.some((prefix) => isUnderPath(url.pathname, prefix)) ?? true;
}

/** Puts the value where the command wrote the placeholder. */
export function placeholderInjection(secret: PlaceholderSecret): Injection {
  const { label, scope, placeholder } = secret;
  const hosts = scope.hosts.map((host) => (/:\d+$/.test(host) ? host : `${host}:443`));
  return {
    label,
    hosts,
    limit: `is only for HTTPS requests to ${describeSecretScope(scope)}`,
    covers: (request) =>
      hosts.some((host) => hostIncludes(host, request.destination.text)) &&
      isSafeInTransit(request) &&
      isInScope(request, scope),
    async apply({ headers }): Promise<string[]> {
      if (!carries(headers, placeholder)) return [];
      // A server may echo the value, and a compressed answer could not be cleared of it.
      headers['accept-encoding'] = 'identity';
      return swap(headers, placeholder, await secret.value());
    },
  };
}
