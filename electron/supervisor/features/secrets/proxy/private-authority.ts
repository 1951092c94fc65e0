import 'reflect-metadata';
import { createPrivateKey, generateKeyPairSync, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
/** A durable job may run for months. Some clients refuse a certificate of over 398 days. */
const VALID_DAYS = 365;

/** In PEM. */
export interface AuthorityFiles {
  key: string;
  certificate: string;
}

interface KeyPair {
  pem: string;
  publicKey: x509.PublicKey;
}

function newKeyPair(): KeyPair {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: ALGORITHM.namedCurve });
  return {
    pem: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    publicKey: new x509.PublicKey(publicKey.export({ type: 'spki', format: 'pem' }).toString()),
  };
}

async function issue(
  fields: {
    subject: string;
    issuer: string;
    publicKey: x509.PublicKey;
    extensions: x509.Extension[];
  },
  signerPem: string,
): Promise<string> {
  const der = createPrivateKey(signerPem).export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    ...fields,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + VALID_DAYS * DAY_MS),
    signingAlgorithm: ALGORITHM,
    signingKey: await webcrypto.subtle.importKey('pkcs8', der, ALGORITHM, false, ['sign']),
  });
  return certificate.toString('pem');
}

/** A certificate authority for one execution. Nothing else is told to trust it. */
export async function createAuthority(executionId: string): Promise<AuthorityFiles> {
  const { pem, publicKey } = newKeyPair();
  const name = `CN=Watchdeck execution ${executionId}`;
  const extensions = [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    await x509.SubjectKeyIdentifierExtension.create(publicKey),
  ];
  const certificate = await issue({ subject: name, issuer: name, publicKey, extensions }, pem);
  return { key: pem, certificate };
}

/** What the proxy shows the command in place of `host`. */
export async function serverContext(
  authority: AuthorityFiles,
  host: string,
): Promise<SecureContext> {
  const { pem, publicKey } = newKeyPair();
  const parent = new x509.X509Certificate(authority.certificate);
  const extensions = [
    new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    // Python's strict checks insist on it.
    await x509.AuthorityKeyIdentifierExtension.create(parent.publicKey),
  ];
  const fields = { subject: 'CN=Watchdeck proxy', issuer: parent.subject, publicKey, extensions };
  return createSecureContext({ key: pem, cert: await issue(fields, authority.key) });
}
