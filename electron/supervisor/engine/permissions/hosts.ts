import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import type { Network } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';

const MAX_HOSTS = 64;
const MAX_PORT = 65_535;
const MAX_NAME_CHARS = 253;
const DESTINATION = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:/\\@*?#%[\]]+)(?::(\d{1,5}))?$/;
const NAME = /^[\w-]{1,63}(\.[\w-]{1,63})*$/;

function invalidHost(entry: string, cause: string): WatchdeckError {
  return new WatchdeckError(
    'invalid_grant',
    `The network destination ${JSON.stringify(entry.slice(0, 100))} ${cause}. Write host, *.host or host:port, with no scheme or path.`,
  );
}

/** The one spelling that a card shows and the proxy compares. Look-alike letters become `xn--`. */
export function normalizeHost(entry: string): string {
  const [, wildcard = '', given = '', port] = DESTINATION.exec(entry.trim().toLowerCase()) ?? [];
  const name = domainToASCII(given.replace(/\.$/, ''));
  const isAddress = isIP(name.replace(/^\[|\]$/g, '')) !== 0;
  if (!isAddress && (!NAME.test(name) || name.length > MAX_NAME_CHARS)) {
    throw invalidHost(entry, 'is not a host name');
  }
  if (wildcard && (isAddress || !name.includes('.'))) {
    throw invalidHost(entry, 'needs a domain after the *, as in *.example.com');
  }
  if (port === undefined) {
    if (name === 'localhost') throw invalidHost(entry, 'needs the port of the service');
    return wildcard + name;
  }
  if (Number(port) < 1 || Number(port) > MAX_PORT) throw invalidHost(entry, 'has no valid port');
  return `${wildcard}${name}:${Number(port)}`;
}

export function normalizeNetwork(network: Network): Network {
  if (typeof network === 'boolean') return network;
  if (network.length > MAX_HOSTS) {
    throw new WatchdeckError(
      'invalid_grant',
      `A request names at most ${MAX_HOSTS} hosts. Use *.host, or ask for network: true.`,
    );
  }
  return network.length > 0 && [...new Set(network.map(normalizeHost))];
}

/** Whether the destination `granted` opens all that `wanted` does. Both are normalized. */
export function hostIncludes(granted: string, wanted: string): boolean {
  const [, wildcard, name, port] = DESTINATION.exec(granted) ?? [];
  const [, wantedWildcard, wantedName = '', wantedPort] = DESTINATION.exec(wanted) ?? [];
  if (port !== undefined && port !== wantedPort) return false;
  if (!wildcard) return !wantedWildcard && name === wantedName;
  return wantedName.endsWith(`.${name}`) || (wantedWildcard !== undefined && name === wantedName);
}

/** A destination's name or address, with no port and no brackets. */
export function hostOf(destination: string): string {
  return destination.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
}

/** A service of this machine, which is opened on the whole session's loopback. */
export function isLocalService(destination: string): boolean {
  return destination.startsWith('localhost:');
}
