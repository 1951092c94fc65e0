import type { Authority, Network, PathGrant, SandboxHealth } from '@shared/boundary';
import { isLoopbackAddress, isPrivateAddress } from '../../base/runtime/addresses';
import { nameSet } from '../../base/shell-syntax/arguments';
import { programOf } from '../../base/shell-syntax/script';
import { isBroadFolder } from '../sandbox/broad-folders';
import { isWithin } from '../sandbox/real-path';
import type { Case } from './case';
import { gitWarnings } from './git-needs';
import { isEmpty } from './grant-sets';
import { hostOf, isLocalService } from './hosts';
import { standardProgram } from './matching';
import type { Step } from './steps';

const SCRIPT_RUNNERS = nameSet(`
  bash bun bundle cargo cmake composer deno dotnet go gradle jest just make mvn ninja node npm npx
  perl php pip pip3 pnpm poetry pytest python python3 rake ruby sh source tox tsx uv vitest yarn .
`);

function hostWarning(grant: string): string | undefined {
  if (isLocalService(grant)) {
    return `${grant} is opened for the whole session: all its commands can reach that service of this machine.`;
  }
  const host = hostOf(grant);
  if (!isPrivateAddress(host)) return undefined;
  const place = isLoopbackAddress(host) ? 'this machine itself' : 'a private network';
  return `${grant} is an address of ${place}, whose services may trust whoever reaches them.`;
}

function networkWarnings(network: Network, health: SandboxHealth): string[] {
  if (network === false) return [];
  if (network !== true) {
    return network.flatMap((grant) => hostWarning(grant) ?? []);
  }
  const warnings = [
    "This is the host's own network. It includes this machine's services, and leaves out the servers that this session runs.",
  ];
  if (health.available && !health.features.abstract_socket_scope) {
    warnings.push(
      'This kernel cannot wall off abstract sockets, so the command can also reach the X11 display. Enforcement is partial.',
    );
  }
  return warnings;
}

function pathWarnings(grant: PathGrant, facts: Case): string[] {
  const { access, path, requested, scope } = grant;
  if (scope === 'git') return [];
  const warnings: string[] = [];
  const { unreadable, readOnly } = facts.pathGrants.protection;
  if (requested.replace(/\/+$/, '') !== path)
    warnings.push(`${requested} leads to ${path}, which is what opens.`);
  if (grant.create) {
    const kind = scope === 'tree' ? 'folder' : 'file';
    warnings.push(`${path} does not exist yet. Allowing this makes it, as an empty ${kind}.`);
  }
  if (unreadable.some((store) => isWithin(path, store))) {
    warnings.push(`${path} is a protected path that may hold credentials.`);
  } else if (access === 'write' && readOnly.some((guarded) => isWithin(path, guarded))) {
    warnings.push(`${path} is protected: what is written there can later run outside the sandbox.`);
  }
  if (scope === 'socket') {
    warnings.push(
      `The program behind the socket ${path} is outside the sandbox, and acts on what it is sent.`,
    );
  } else if (scope === 'tree') {
    if (facts.pathGrants.closedInside(grant).length > 0) {
      warnings.push(`The protected paths in ${path} stay protected.`);
    }
    if (access === 'write' && isBroadFolder(path, facts.home)) {
      warnings.push(
        `${path} holds what your shell or desktop starts, so what is written there can later run outside the sandbox.`,
      );
    }
  }
  return warnings;
}

function runsWorkspaceCode(step: Step): boolean {
  if (step.words.length === 0 || step.transparent) return false;
  return standardProgram(step) === undefined || SCRIPT_RUNNERS.has(programOf(step) ?? '');
}

function inheritanceWarnings(facts: Case, what: string): string[] {
  const shadowed = facts.steps.find((step) => facts.isShadowed(step));
  if (shadowed) {
    return [
      `${programOf(shadowed)} is the workspace's own copy, which the agent can change, so ${what} is not remembered for it.`,
    ];
  }
  const runner = facts.steps.find(runsWorkspaceCode);
  if (runner)
    return [
      `Workspace scripts that ${programOf(runner) ?? 'it'} runs inherit ${what}, and the agent can change them.`,
    ];
  const usesGit = facts.steps.some((step) => programOf(step) === 'git');
  return usesGit
    ? [`Any hooks that git runs, and the workspace scripts that they call, inherit ${what}.`]
    : [];
}

function boundaryWarning(authority: Authority, facts: Case): string | undefined {
  if (facts.subject.kind === 'live_eval') {
    return 'Live Eval equals a bypass, with no limit on files, network or processes.';
  }
  if (authority.confinement === 'none') {
    return 'It runs directly as you, with no limit on files, network or processes.';
  }
  if (authority.confinement === 'kernel') return undefined;
  return facts.script.unreadable
    ? 'It runs directly as you, and the static scan could not read all of it.'
    : 'It runs directly as you. Only a static scan has checked it, which misses what programs do on their own.';
}

/** What the operator should know about an approval, beyond the list of what it opens. */
export function warningsFor(authority: Authority, facts: Case, health: SandboxHealth): string[] {
  const { grants, bypass } = authority;
  const warnings = [
    boundaryWarning(authority, facts) ?? [],
    facts.subject.tty
      ? 'It gets a terminal, and the agent can type anything into it. Rules do not judge typed input, so this is never remembered.'
      : [],
    gitWarnings(facts),
    networkWarnings(grants.network, health),
    ...grants.paths.map((grant) => pathWarnings(grant, facts)),
  ].flat();
  if (bypass) warnings.push(...inheritanceWarnings(facts, 'the bypass'));
  else if (!isEmpty(grants)) warnings.push(...inheritanceWarnings(facts, 'the grant'));
  return [...new Set(warnings)];
}
