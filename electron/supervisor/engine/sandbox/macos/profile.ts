import { basename } from 'node:path';
import type { Network } from '@shared/boundary';
import { BLANKED_FILE_NAMES } from '../built-in-protections';
import { accessTo } from '../mount-plan';
import type { ProtectedPaths } from '../protected-paths';
import { isWithin, pathsBetween } from '../real-path';
import type { PathAccess } from './seatbelt-plan';
import { BASE_RULES, DEVICE_RULES, TRUST_RULE, WHOLE_NETWORK_RULES } from './system-rules';

export interface ProfileRequest {
  plan: PathAccess[];
  paths: Pick<ProtectedPaths, 'sealed' | 'neverWritable'>;
  /** The folder in which the session's commands may make and share Unix sockets. */
  temp: string;
  grantedSockets: string[];
  network: Network;
  /** Where Watchdeck's proxy listens, if this command has a way through it. */
  proxyPort?: number;
}

export interface Profile {
  text: string;
  /** Paths by the names that `text` uses. No path is in the text, so none needs escaping. */
  parameters: Record<string, string>;
}

type Filter = (kind: 'literal' | 'subpath', path: string) => string;

function accessRules({ kind, path, isFolder }: PathAccess, filter: Filter): string[] {
  const where = filter(isFolder ? 'subpath' : 'literal', path);
  if (kind === 'write') return [`(allow file-read* file-write* ${where})`];
  const noWrites = `(deny file-write* ${where})`;
  if (kind === 'read') return [`(allow file-read* ${where})`, noWrites];
  // Yarn and others give up on a settings file that is refused, and pass over a missing one.
  if (BLANKED_FILE_NAMES.includes(basename(path))) {
    return [`(deny file-read* file-test-existence (with errno ENOENT) ${where})`, noWrites];
  }
  return [`(deny file-read* ${where})`, noWrites];
}

/** Watchdeck's own paths are denied last, whatever a grant that is spelled another way has opened. */
function ownPathRules({ plan, paths }: ProfileRequest, filter: Filter): string[] {
  const deny = (operation: string, folder: string, opened: PathAccess[]): string => {
    const exceptions = opened
      .filter(({ path }) => path !== folder && isWithin(path, folder))
      .map(({ path }) => ` (require-not ${filter('subpath', path)})`);
    return `(deny ${operation} (require-all ${filter('subpath', folder)}${exceptions.join('')}))`;
  };
  const readable = plan.filter(({ kind }) => kind !== 'hidden');
  const writable = plan.filter(({ kind }) => kind === 'write');
  return [
    ...paths.sealed.map((folder) => deny('file-read*', folder, readable)),
    ...[...paths.sealed, ...paths.neverWritable].map((path) => deny('file-write*', path, writable)),
  ];
}

/** Rules go by path, so renaming a folder would carry what it holds out from under them. */
function pinRules({ plan }: ProfileRequest, filter: Filter): string[] {
  const folders = plan.flatMap(({ path, isFolder }) => [
    ...pathsBetween('/', path),
    ...(isFolder ? [path] : []),
  ]);
  return [...new Set(folders)]
    .filter((folder) => accessTo(plan, folder) === 'write')
    .map((folder) => `(deny file-write-unlink ${filter('literal', folder)})`);
}

function socketRules({ temp, grantedSockets }: ProfileRequest, filter: Filter): string[] {
  return [
    `(allow network-bind network-inbound (local unix-socket ${filter('subpath', temp)}))`,
    ...[temp, ...grantedSockets].map(
      (path) => `(allow network-outbound (remote unix-socket ${filter('subpath', path)}))`,
    ),
  ];
}

function networkRules({ network, proxyPort }: ProfileRequest): string[] {
  if (network === true) return [...WHOLE_NETWORK_RULES, TRUST_RULE];
  const hosts = network || [];
  const services = hosts.flatMap((host) => /^localhost:(\d+)$/.exec(host)?.[1] ?? []);
  const ports = proxyPort === undefined ? services : [proxyPort, ...services];
  return [
    ...ports.map((port) => `(allow network-outbound (remote tcp "localhost:${port}"))`),
    ...(hosts.length > services.length ? [TRUST_RULE] : []),
  ];
}

/** One command's boundary in Seatbelt's language. The launcher adds the parameter `TERMINAL`. */
export function writeProfile(request: ProfileRequest): Profile {
  const names = new Map<string, string>();
  const filter: Filter = (kind, path) => {
    if (!names.has(path)) names.set(path, `P${names.size}`);
    return `(${kind} (param "${names.get(path)}"))`;
  };
  const rules = [
    ...BASE_RULES,
    ...request.plan.flatMap((access) => accessRules(access, filter)),
    ...ownPathRules(request, filter),
    ...pinRules(request, filter),
    // `realpath` looks at every folder on the way to one that was opened inside a hidden one.
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    ...DEVICE_RULES,
    ...socketRules(request, filter),
    ...networkRules(request),
  ];
  const parameters = Object.fromEntries([...names].map(([path, name]) => [name, path]));
  return { text: rules.join('\n'), parameters };
}
