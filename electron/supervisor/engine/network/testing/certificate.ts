import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';

export interface Certificate {
  key: Buffer;
  cert: Buffer;
  /** The file for a client to trust. */
  path: string;
}

/** Self-signed, for one name or address. */
export function makeCertificate(folder: string, host: string): Certificate {
  const [keyPath, path] = ['key', 'pem'].map((ending) => join(folder, `${host}.${ending}`));
  const subject = `-subj /CN=${host} -addext subjectAltName=${isIP(host) ? 'IP' : 'DNS'}:${host}`;
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`;
  execFileSync('openssl', [...request.split(' '), '-keyout', keyPath, '-out', path], {
    stdio: 'ignore',
  });
  return { key: readFileSync(keyPath), cert: readFileSync(path), path };
}
