import { hostOf } from '../permissions/hosts';
import type { Environment } from '../sessions/environment';
import type { Endpoint } from './loopback-sockets';

/**
 * A confined command cannot bind a port below 1024. So no server of the session collides with this
 * one, and none can stand in for it, and collect secrets, while the supervisor is away.
 */
export const PROXY_ENDPOINT: Endpoint = { address: '127.0.0.1', port: 808 };

const PROXY_VARIABLE =
  /^((https?|ftp|all|no)_proxy|(npm_config|yarn|pip|cargo)_(https?_|no)?proxy)$/i;

/** The names under which a command finds the servers of its own session. */
const SESSION_HOSTS = ['localhost', '127.0.0.1', '::1', '0.0.0.0'];

export interface Credentials {
  username: string;
  password: string;
}

interface Interception {
  /** Hosts whose requests must pass the proxy, even on `localhost`. */
  intercepted?: readonly string[] | undefined;
  endpoint?: Endpoint;
}

/** The user's own proxy is out of reach on a loopback, and its URL may hold a password. */
export function withoutProxies(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name)));
}

/** Git would hand the proxy's login to the user's credential helpers, for them to keep. */
function withoutCredentialHelpers(given: string | undefined, { address, port }: Endpoint): string {
  const setting = `'credential.http://${address}:${port}.helper='`;
  return given ? `${given} ${setting}` : setting;
}

/** Points a command at the proxy, in place of the user's own. */
export function proxiedEnvironment(
  env: Environment,
  { username, password }: Credentials,
  granted: readonly string[] = [],
  { intercepted = [], endpoint = PROXY_ENDPOINT }: Interception = {},
): Environment {
  // A granted loopback address is the host's, which only the proxy reaches.
  const grantedHosts = granted.map(hostOf).filter((host) => host !== 'localhost');
  const proxied = [...grantedHosts, ...intercepted.map(hostOf)];
  const direct = SESSION_HOSTS.filter((host) => !proxied.includes(host)).join(',');
  const url = `http://${username}:${password}@${endpoint.address}:${endpoint.port}`;
  return {
    ...withoutProxies(env),
    http_proxy: url,
    HTTP_PROXY: url,
    https_proxy: url,
    HTTPS_PROXY: url,
    no_proxy: direct,
    NO_PROXY: direct,
    NODE_USE_ENV_PROXY: '1',
    GIT_CONFIG_PARAMETERS: withoutCredentialHelpers(env.GIT_CONFIG_PARAMETERS, endpoint),
  };
}
