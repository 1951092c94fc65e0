import type { Environment } from '../sessions/environment';
import { inRanges, isLoopbackAddress } from './addresses';
import type { Destination } from './destination';

function variable(env: Environment, name: string): string | undefined {
  return env[name] || env[name.toUpperCase()] || undefined;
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

/** The URL of the user's own proxy for a destination, by the variables that curl reads. */
export function upstreamFor(
  env: Environment,
  destination: Destination,
  isTunnel: boolean,
): string | undefined {
  const { host } = destination;
  const proxy =
    variable(env, isTunnel ? 'https_proxy' : 'http_proxy') ?? variable(env, 'all_proxy');
  if (proxy === undefined || host === 'localhost' || isLoopbackAddress(host)) return undefined;
  const exemptions =
    variable(env, 'no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (exemptions.some((entry) => isExempt(destination, entry))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
