import { isIPv6 } from 'node:net';
import { hostOf, normalizeHost } from '../permissions/hosts';

/** Where a command wants to go. */
export interface Destination {
  /** A name, or an address with no brackets. */
  host: string;
  port: number;
  /** `host:port`, in the one spelling that grants and cards use. */
  text: string;
}

/** Undefined where it is no host and port. */
export function destinationOf(host: string, port: number): Destination | undefined {
  if (host.includes('*')) return undefined;
  try {
    const text = normalizeHost(`${isIPv6(host) ? `[${host}]` : host}:${port}`);
    return { host: hostOf(text), port, text };
  } catch {
    return undefined;
  }
}
