import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Authority } from '@shared/boundary';
import type { Execution, Hint } from '@shared/execution';
import { adviceToCreate, isBroadFolder } from './broad-folders';
import { findRepository } from './git-repository';
import { isLimitHint } from './limit-hints';
import { accessTo, type Mount } from './mount-plan';
import { pathsIn } from './named-paths';
import { grantRefusal, type ProtectedPaths } from './protected-paths';
import { entryAt, isWithin, pathsBetween } from './real-path';

/** The boundary that a failed command ran under. */
export interface Boundary {
  authority: Authority;
  paths: ProtectedPaths;
  home: string;
  plan: Mount[];
}

interface Failure extends Boundary {
  cwd: string;
  output: string;
}

const NETWORK_ERROR =
  /could(n't| not) resolve|name resolution|name or service not known|network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|no such host|dns error|failed to lookup address|unable to resolve host|UnknownHostException/i;
const REFUSED_ERROR = /ECONNREFUSED|connection refused|(couldn't|could not|failed to) connect/i;
const WRITE_ERROR = /read-only file ?system|EROFS|resource busy|EBUSY/i;
const READ_ERROR = /no such file|ENOENT|permission denied|EACCES|not found|cannot find/i;
const SSH_OWNERSHIP_ERROR = /Bad owner or permissions on (\/\S+)/;
const GIT_CONFIG_ERROR =
  /could not (lock|write) config file (.*): (Read-only file system|Device or resource busy)/;
/** The line shows a command's errors, but its status is that of `tail`, `echo` or the like. */
const HIDES_STATUS = /2>&1\s*\||\|&|\|\|\s*echo\b|\$\?/;

/** The kinds of hint that the proxy puts on a command while it runs. */
export const PROXY_HINT_KINDS = {
  refused: 'network',
  failed: 'host_unreachable',
  waiting: 'host_card',
};

export function grantRequest(permissions: object): string {
  return `If it is still needed, check what already took effect, then make a new call with sandbox_permissions="with_additional_permissions", additional_permissions=${JSON.stringify(permissions)} and a justification.`;
}

const BYPASS_REQUEST =
  'make a new call with sandbox_permissions="require_escalated" and a justification.';

function pathRequest(access: 'read' | 'write', path: string): string {
  return grantRequest({ file_system: { [access]: [path] } });
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function sshOwnershipHint({ output }: Failure): Hint | undefined {
  const file = SSH_OWNERSHIP_ERROR.exec(output)?.[1];
  if (!file) return undefined;
  return {
    kind: 'ssh_ownership',
    text: `OpenSSH refused the owner of ${file}. In the sandbox's user namespace, root's files seem to belong to the overflow user (often 65534), and no network or path grant changes that. The file may also be wrongly owned on the host, so compare its owner there and here. \`ssh -G HOST\` shows the failure with no connection. Leave the file and OpenSSH's check as they are: \`ssh -F\` and chmod only hide the cause. If the sandbox is the cause and you still need ssh, check what already took effect, then ${BYPASS_REQUEST} Give the mismatch as the reason. That approval covers one call.`,
  };
}

/** For a command that has hosts, and made a connection of its own. */
function pastProxyAdvice(output: string): string | undefined {
  const onlyByProxy = 'The granted hosts are reached only through the proxy in $HTTPS_PROXY';
  const wholeNetwork = `needs the whole network. ${grantRequest({ network: true })}`;
  if (NETWORK_ERROR.test(output)) {
    return `${onlyByProxy}, and no name resolves in this sandbox. Point the program at that proxy. One that cannot use it, such as ssh, ${wholeNetwork}`;
  }
  if (!REFUSED_ERROR.test(output)) return undefined;
  return `${onlyByProxy}, and localhost has only the servers that this session runs, so check first that yours is up. A grant of "localhost:PORT" opens a service of this machine over plain TCP. Any other connection that cannot use the proxy ${wholeNetwork}`;
}

function networkHint({ output, authority }: Failure): Hint | undefined {
  const { network } = authority.grants;
  if (network === true) return undefined;
  if (network !== false) {
    const text = pastProxyAdvice(output);
    return text === undefined ? undefined : { kind: 'network', text };
  }
  const ask = `${grantRequest({ network: true })} A list in place of true, such as ["example.com", "localhost:5432"], opens only those hosts and is easier to approve.`;
  if (NETWORK_ERROR.test(output)) {
    return { kind: 'network', text: `The network is off in this sandbox. ${ask}` };
  }
  if (!REFUSED_ERROR.test(output)) return undefined;
  return {
    kind: 'network',
    text: `The network is off in this sandbox, and localhost has only the servers that this session runs, so check first that yours is up. Any other server needs a grant. ${ask}`,
  };
}

function gitHint(path: string, { cwd, authority }: Failure): Hint | undefined {
  const outer = findRepository(cwd)?.commonDir;
  if (!outer || !isWithin(path, outer)) return undefined;
  // A submodule's data lies inside its parent's, and takes a grant of its own.
  const isRepository = (folder: string): boolean => existsSync(join(folder, 'objects'));
  const commonDir = pathsBetween(outer, path).findLast(isRepository) ?? outer;
  const isGranted = authority.grants.paths.some(
    (grant) => grant.access === 'write' && grant.path === commonDir,
  );
  const isControl = /^(hooks\b|config\b|worktrees\/[^/]+$)/.test(relative(commonDir, path));
  if (isGranted || isControl) {
    const text = `Git's hooks, its configuration and its worktrees' pointers stay read-only, also under a grant for ${commonDir}. To change them, ${BYPASS_REQUEST}`;
    return { kind: 'git', text };
  }
  // A fetch fails here before it dials, and asking for each in turn would take two cards.
  if (basename(path) === 'FETCH_HEAD' && authority.grants.network === false) {
    const both = grantRequest({ network: true, file_system: { write: [commonDir] } });
    const text = `Fetching needs the repository's git data, which is read-only in this sandbox, and the network, which is off. ${both} Leave out the network if the remote is a folder on this machine.`;
    return { kind: 'git', text };
  }
  const text = `The repository's git data is read-only in this sandbox. One grant covers add, commit, switch, branch, stash, merge and rebase. ${pathRequest('write', commonDir)}`;
  return { kind: 'git', text };
}

/** Git replaces the file by renaming, so no grant for it would help. It may exit with 0 all the same. */
function gitConfigHint(output: string): Hint | undefined {
  const file = GIT_CONFIG_ERROR.exec(output)?.[2];
  if (!file) return undefined;
  return {
    kind: 'git',
    text: `Git's configuration files stay read-only, so ${file} is unchanged. The rest of the command, such as deleting, renaming or pushing a branch, has probably taken effect. Pass a setting for one command with \`git -c NAME=VALUE\`. To change one for good, ${BYPASS_REQUEST}`,
  };
}

function inPlaceHint(path: string, { authority, home }: Failure): Hint | undefined {
  const file = authority.grants.paths.find(
    (grant) =>
      grant.scope === 'file' && grant.access === 'write' && dirname(grant.path) === dirname(path),
  )?.path;
  if (!file) return undefined;
  const folder = dirname(file);
  const otherwise = isBroadFolder(folder, home)
    ? `as all of ${folder} is far too much to ask for.`
    : `or ask for the folder. ${pathRequest('write', folder)}`;
  return {
    kind: 'filesystem',
    text: `The grant lets ${file} be written in place only, and opens nothing beside it. \`sed -i\` and most editors replace a file with a new one, which needs its folder. Write in place (\`cat NEW > FILE\`), ${otherwise}`,
  };
}

function writeAdvice(path: string, home: string): string {
  const existing = nearestExisting(path);
  return existing !== path && isBroadFolder(existing, home)
    ? `${adviceToCreate(existing)}.`
    : pathRequest('write', existing);
}

function writeHint(failure: Failure): Hint | undefined {
  const { plan, authority, paths, home } = failure;
  const isGrantedFile = (path: string): boolean =>
    authority.grants.paths.some((grant) => grant.scope === 'file' && grant.path === path);
  const path = pathsIn(failure, WRITE_ERROR).find(
    (named) => accessTo(plan, named) !== 'write' || isGrantedFile(named),
  );
  if (!path) return undefined;
  const advice = grantRefusal(paths, path, 'write') ?? writeAdvice(path, home);
  return (
    gitHint(path, failure) ??
    inPlaceHint(path, failure) ?? {
      kind: 'filesystem',
      text: `${path} is not writable in this sandbox (${authority.tier}). ${advice}`,
    }
  );
}

function socketHint(failure: Failure): Hint | undefined {
  const error = new RegExp(`${READ_ERROR.source}|${REFUSED_ERROR.source}`, 'i');
  const granted = failure.authority.grants.paths.map((grant) => grant.path);
  const path = pathsIn(failure, error).find(
    (named) => entryAt(named)?.isSocket() && !granted.includes(named),
  );
  if (!path) return undefined;
  const advice = grantRefusal(failure.paths, path, 'read') ?? pathRequest('write', path);
  return {
    kind: 'filesystem',
    text: `${path} is a socket outside this command's sandbox. The session's commands can share sockets in $TMPDIR; any other needs a grant by name. ${advice}`,
  };
}

function readHint(failure: Failure): Hint | undefined {
  const { plan, paths } = failure;
  for (const path of pathsIn(failure, READ_ERROR)) {
    if (accessTo(plan, path) !== 'hidden') continue;
    const advice = grantRefusal(paths, path, 'read') ?? pathRequest('read', path);
    if ([...paths.sealed, ...paths.unreadable].some((folder) => isWithin(path, folder))) {
      return { kind: 'filesystem', text: `${path} is protected in this sandbox. ${advice}` };
    }
    if (!existsSync(path)) continue;
    const reason = isWithin(path, '/tmp')
      ? "/tmp here is the session's own temp folder. Share files through $TMPDIR, which has the same path inside and outside"
      : 'the sandbox hides its folder';
    return { kind: 'filesystem', text: `${path} exists on the host, but ${reason}. ${advice}` };
  }
  return undefined;
}

function mayHaveFailed({ ending, exit_code, command }: Execution): boolean {
  if (ending !== 'exited') return ending === 'signaled';
  return exit_code !== 0 || HIDES_STATUS.test(command);
}

/** Names what a confined command probably lacked, and the exact request that gives it. */
export function confinedHints(execution: Execution, output: string, boundary: Boundary): Hint[] {
  const failure = { ...boundary, cwd: execution.cwd, output };
  const gitConfig = gitConfigHint(output);
  if (!mayHaveFailed(execution)) return gitConfig ? [gitConfig] : [];
  // Each of these explains the whole failure, and a request for more reach would mislead.
  if (execution.hints.some(isLimitHint)) return [];
  const decisive = sshOwnershipHint(failure) ?? socketHint(failure);
  if (decisive) return [decisive];
  // What the proxy saw beats a guess from the output.
  const proxyKinds = Object.values(PROXY_HINT_KINDS);
  const isExplained = execution.hints.some(({ kind }) => proxyKinds.includes(kind));
  const hints = [
    isExplained ? undefined : networkHint(failure),
    gitConfig ?? writeHint(failure),
    readHint(failure),
  ];
  return hints.filter((hint) => hint !== undefined);
}

/** A direct command sees the host's /tmp, and so misses what a confined one left in its own. */
export function directHints(execution: Execution, output: string, temp: string): Hint[] {
  if (!mayHaveFailed(execution)) return [];
  const name = pathsIn({ output, cwd: execution.cwd }, READ_ERROR)
    .filter((path) => isWithin(path, '/tmp') && !existsSync(path))
    .map((path) => relative('/tmp', path))
    .find((inTemp) => existsSync(join(temp, inTemp)));
  if (!name) return [];
  const text = `/tmp/${name} was made in the sandbox, whose /tmp is the session's temp folder. Outside it, the file is $TMPDIR/${name}.`;
  return [{ kind: 'filesystem', text }];
}
