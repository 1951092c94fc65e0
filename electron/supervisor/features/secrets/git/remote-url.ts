import { unescape as percentDecode } from 'node:querystring';

/** Where the user's OpenSSH goes for one repository. */
export interface SshRemote {
  /** `host` or `user@host`. */
  target: string;
  port: string | undefined;
  /** As git would ask the server for it. */
  path: string;
}

const SSH_URL =
  /^(?:ssh|git\+ssh|ssh\+git):\/\/((?:[^@/]+@)?(?:\[[^\]]+\]|[^:/]+))(?::(\d+))?(\/.*)$/;
const SCP_LIKE = /^((?:[^@/:]+@)?(?:\[[^\]]+\]|[^:/]+)):(?!\/\/|:)(.+)$/;
/** The user's configuration may paste these into a `ProxyCommand`, so they stay plain. */
const PLAIN_TARGET = /^(\w[\w.+-]*@)?[\w:][\w.:-]*$/;
/** No quote can end the server's shell word early, and no path can pass for an option. */
const PLAIN_PATH = /^(?!-)[^'!\\\p{Cc}]+$/u;

/** Undefined for any other transport, and for a URL that is not safe to hand to OpenSSH. */
export function sshRemoteOf(url: string): SshRemote | undefined {
  const full = SSH_URL.exec(url);
  const short = full ? undefined : SCP_LIKE.exec(url);
  const target = (full ?? short)?.[1]?.replace(/[[\]]/g, '') ?? '';
  const path = (full ? percentDecode(full[3] ?? '') : (short?.[2] ?? '')).replace(/^\/~/, '~');
  if (!PLAIN_TARGET.test(target) || !PLAIN_PATH.test(path)) return undefined;
  return { target, port: full?.[2], path };
}

/** Undefined for any other transport, and for a URL with a password of its own. */
export function httpRemoteOf(url: string): URL | undefined {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const remote = new URL(url);
  return remote.password || remote.search || remote.hash ? undefined : remote;
}
