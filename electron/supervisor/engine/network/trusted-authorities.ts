import { readFile } from 'node:fs/promises';
import * as tls from 'node:tls';
import type { Environment } from '../sessions/environment';

/** Each names a file that replaces the system's certificate authorities for some tool. */
export const BUNDLE_VARIABLES = [
  'SSL_CERT_FILE',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
  'GIT_SSL_CAINFO',
  'CARGO_HTTP_CAINFO',
  'AWS_CA_BUNDLE',
  'npm_config_cafile',
];

/** Electron's Node has it, and the types of the oldest supported Node do not. */
const { getCACertificates } = tls as unknown as { getCACertificates(store: string): string[] };

/** The system's authorities, and those in the files where the user's tools find a company's. */
export async function trustedAuthorities(
  env: Environment,
  morePaths: readonly string[] = [],
): Promise<string[]> {
  const named = [...BUNDLE_VARIABLES, 'NODE_EXTRA_CA_CERTS'].flatMap((name) => env[name] || []);
  const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const files = await Promise.all([...new Set([...named, ...morePaths])].map(read));
  const known = ['default', 'system'].flatMap((store) => getCACertificates(store));
  // Only certificates are taken, as such a file may also hold a key.
  const pem = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
  return [...new Set([...known, ...files].flatMap((text) => text.match(pem) ?? []))];
}

/** Parsing every authority takes tens of milliseconds, and the set seldom changes. */
let latest: { bundle: string; context: tls.SecureContext } | undefined;

export function contextTrusting(authorities: readonly string[]): tls.SecureContext {
  const bundle = authorities.join('\n');
  if (latest?.bundle !== bundle) {
    latest = { bundle, context: tls.createSecureContext({ ca: [...authorities] }) };
  }
  return latest.context;
}
