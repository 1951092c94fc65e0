import type { IncomingHttpHeaders } from 'node:http';
import type { Transform } from 'node:stream';
import type { Destination } from '../../../engine/network/destination';

/** A command's request on its way out. An injection changes it in place. */
export interface OutgoingRequest {
  method: string;
  /** With dot segments resolved. The server gets exactly this path. */
  url: URL;
  destination: Destination;
  headers: IncomingHttpHeaders;
  /** What the body must pass through. */
  guard?: Transform;
  /** What the body of a successful answer must pass through. Its length may change. */
  answerEditor?: Transform;
}

/** Adds one secret to the requests that its grant covers. */
export interface Injection {
  /** For the audit trail, such as "the secret STRIPE_KEY". */
  label: string;
  /** Spelled as in a network grant. A server's answer may add one while the command runs. */
  hosts: string[];
  /** False where the grant does not cover the request. */
  covers(request: OutgoingRequest): boolean;
  /** Why a request that it does not cover gets no secret. */
  limit: string;
  /** Gives what it added in each spelling, for the answer to be cleared of. Nothing, if nothing. */
  apply(request: OutgoingRequest): Promise<string[]>;
}

export function toBase64(text: string): string {
  return Buffer.from(text).toString('base64');
}

/** `user:password`, where the header is Basic authentication. */
export function basicPairOf(header: string | undefined): string | undefined {
  const encoded = /^Basic +(\S+)$/i.exec(header ?? '')?.[1];
  return encoded && Buffer.from(encoded, 'base64').toString();
}

export function carries(headers: IncomingHttpHeaders, placeholder: string): boolean {
  const texts = [...Object.values(headers).flat(), basicPairOf(headers.authorization)];
  return texts.some((text) => text?.includes(placeholder));
}

/** Swaps in every header, and inside Basic authentication. Gives the spellings that it wrote. */
export function swap(headers: IncomingHttpHeaders, placeholder: string, value: string): string[] {
  const written = [value];
  const pair = basicPairOf(headers.authorization);
  if (pair?.includes(placeholder)) {
    const encoded = toBase64(pair.replaceAll(placeholder, () => value));
    headers.authorization = `Basic ${encoded}`;
    written.push(encoded);
  }
  // Node writes a header's characters as single bytes.
  const bytes = Buffer.from(value).toString('latin1');
  for (const [name, text] of Object.entries(headers)) {
    if (typeof text === 'string') headers[name] = text.replaceAll(placeholder, () => bytes);
  }
  return written;
}

/** Whether `path` is `prefix` or under it, in a spelling that no server could read as another. */
export function isUnderPath(path: string, prefix: string): boolean {
  const decoded = path.replace(/%(25)*(2e|2f|5c)/gi, (_all, _again, code: string) =>
    code.toLowerCase() === '2e' ? '.' : '/',
  );
  if (/\/\.\.([/;]|$)/.test(decoded)) return false;
  const folder = prefix.replace(/\/$/, '');
  return path === folder || path.startsWith(`${folder}/`);
}

/** A URL's `host:port`, with the port spelled out. */
export function hostAndPort(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/** Fetches at the first call, and gives every later one the same outcome. */
export function fetchedOnce<Value>(fetch: () => Promise<Value>): () => Promise<Value> {
  let fetched: Promise<Value> | undefined;
  return () => {
    fetched ??= fetch();
    return fetched;
  };
}
