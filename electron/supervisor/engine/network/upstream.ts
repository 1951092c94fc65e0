import { isIPv6 } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { inRanges, isLoopbackAddress } from '../../base/runtime/addresses';
import { hostOf } from '../permissions/hosts';
import type { Environment } from '../sessions/environment';
import type { Destination } from './destination';
import type { Credentials } from './proxy-environment';

/** The user's own proxy. */
export interface Upstream {
  /** The variable that names it. */
  variable: string;
  protocol: 'http' | 'https' | 'socks4' | 'socks5';
  host: string;
  port: number;
  login?: Credentials;
}

const PROTOCOLS: Record<string, Upstream['protocol']> = {
  'http:': 'http',
  'https:': 'https',
  'socks:': 'socks5',
  'socks4:': 'socks4',
  'socks4a:': 'socks4',
  'socks5:': 'socks5',
  'socks5h:': 'socks5',
};
const DEFAULT_PORTS = { http: 80, https: 443, socks4: 1080, socks5: 1080 };

/** Its error leaves the value out, which may hold a password. */
function parseUpstream(variable: string, value: string): Upstream {
  const text = value.includes('://') ? value : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const protocol = url && PROTOCOLS[url.protocol];
  if (!url?.hostname || !protocol) {
    throw new Error(`the operator's ${variable} is not the URL of an HTTP, HTTPS or SOCKS proxy`);
  }
  const [username, password] = [percentDecode(url.username), percentDecode(url.password)];
  return {
    variable,
    protocol,
    host: hostOf(url.host),
    port: Number(url.port) || DEFAULT_PORTS[protocol],
    login: username || password ? { username, password } : undefined,
  };
}

/** As if it had no TLS, for a caller that is handed the finished connection. */
export function plainUrlOf({ host, port, login }: Upstream): string {
  const pair = login && [login.username, login.password].map(encodeURIComponent).join(':');
  return `http://${pair ? `${pair}@` : ''}${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function isInRange(address: string, range: string): boolean {
  try {
    return inRanges([range])(address);
  } catch {
    return false;
  }
}

function isExempt({ host, port }: Destination, entry: string): boolean {
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isInRange(host, entry);
  const [, name, onlyPort] = /^(?:\*?\.)?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (onlyPort !== undefined && Number(onlyPort) !== port) return false;
  return host === name || host.endsWith(`.${name}`);
}

/** The user's own proxy for a destination, by the variables that curl reads. */
export function upstreamFor(
  env: Environment,
  destination: Destination,
  isTunnel: boolean,
): Upstream | undefined {
  const { host } = destination;
  const variable = [isTunnel ? 'https_proxy' : 'http_proxy', 'all_proxy']
    .flatMap((name) => [name, name.toUpperCase()])
    .find((name) => env[name]);
  if (variable === undefined || host === 'localhost' || isLoopbackAddress(host)) return undefined;
  const exemptions = (env.no_proxy || env.NO_PROXY)?.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (exemptions.some((entry) => isExempt(destination, entry))) return undefined;
  return parseUpstream(variable, env[variable] ?? '');
}
