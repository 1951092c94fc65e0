import { existsSync, readdirSync } from 'node:fs';
import { type Grants, NO_GRANTS, type PathGrant } from '@shared/boundary';
import type { SecretGrant } from '@shared/secret-grant';
import { hasOption } from '../../base/shell-syntax/arguments';
import { findRepository, gitFolderAt, isLinkedWorktree } from '../sandbox/git-repository';
import { isWithin, realPathOf } from '../sandbox/real-path';
import type { Case } from './case';
import { tagsVersion, writesRepository } from './git-commands';
import type { GitContact, GitStepPlan } from './git-plan';
import { mergeGrants } from './grant-sets';
import { installsHooks } from './hook-installers';
import { normalizeHost } from './hosts';

function pathGrants(grant: PathGrant | undefined): Grants {
  return { network: false, paths: grant ? [grant] : [] };
}

/** A need that no grant can meet is left out. The command then fails, and its hint says why. */
function ifGrantable(grants: () => Grants): Grants {
  try {
    return grants();
  } catch {
    return NO_GRANTS;
  }
}

function isInWorkspace(path: string, facts: Case): boolean {
  return isWithin(path, realPathOf(facts.subject.session.workspace));
}

/** SSH takes more than a route: it needs the user's login. */
function routeTo({ address, direction }: GitContact, facts: Case): Grants {
  if (address.transport === 'git') return { network: true, paths: [] };
  if (address.transport === 'http' || address.transport === 'https') {
    const { host, transport } = address;
    const port = address.port ?? (host === 'localhost' && (transport === 'http' ? 80 : 443));
    return { network: [normalizeHost(port ? `${host}:${port}` : host)], paths: [] };
  }
  const gitDir = address.transport === 'file' ? gitFolderAt(address.path) : undefined;
  if (gitDir === undefined || isInWorkspace(gitDir, facts)) return NO_GRANTS;
  if (direction === 'push') return pathGrants(facts.pathGrants.gitGrantAt(gitDir));
  // The sandbox has a /tmp of its own.
  return isWithin(gitDir, '/tmp')
    ? pathGrants(facts.pathGrants.resolve(gitDir, 'read'))
    : NO_GRANTS;
}

/** The folder outside the workspace that a step makes into a worktree, or removes as one. */
function outsideWorktree({ worktree, repository }: GitStepPlan, facts: Case): string | undefined {
  if (worktree === undefined || isInWorkspace(worktree.folder, facts)) return undefined;
  const { action, folder } = worktree;
  if (!existsSync(folder)) return action === 'add' ? folder : undefined;
  if (action === 'add') return readdirSync(folder).length === 0 ? folder : undefined;
  const removed = findRepository(folder);
  const isOurs = removed?.root === folder && removed.commonDir === repository?.commonDir;
  return isOurs && isLinkedWorktree(removed) ? folder : undefined;
}

function worktreeFolder(plan: GitStepPlan, facts: Case): Grants {
  const folder = outsideWorktree(plan, facts);
  return folder ? pathGrants(facts.pathGrants.resolve(`${folder}/`, 'write')) : NO_GRANTS;
}

function reachesRemote({ contacts }: GitStepPlan): boolean {
  return contacts.some(({ address }) => address.transport !== 'file' || gitFolderAt(address.path));
}

/** The git data that the line writes, of the workspace's repository and of its submodules. */
function repositoryData(facts: Case, hasNetwork: boolean): Grants {
  const written = facts.gitPlan
    .filter((plan) => writesRepository(plan.step, hasNetwork || reachesRemote(plan)))
    .map((plan) => plan.repository);
  for (const { folder } of facts.steps.filter((step) => installsHooks(step) || tagsVersion(step))) {
    if (folder !== undefined && existsSync(folder))
      written.push(findRepository(realPathOf(folder)));
  }
  const own = written.length > 0 ? facts.pathGrants.gitGrant() : undefined;
  if (own === undefined) return NO_GRANTS;
  const folders = new Set(written.flatMap((repository) => repository?.commonDir ?? []));
  const grants = [...folders]
    .filter((folder) => isWithin(folder, own.path))
    .map((folder) => pathGrants(facts.pathGrants.gitGrantAt(folder)));
  return mergeGrants(...grants);
}

/** A submodule names its own submodules only once it is cloned. Most of them are on its host. */
function clonesNested({ subcommand, arguments: found }: GitStepPlan): boolean {
  const clones = subcommand === 'submodule' || subcommand === 'clone';
  return clones && hasOption(found, '--recursive --recurse-submodules');
}

/** All that the line's git commands are known to need, so that one card can ask for it. */
export function gitNeeds(facts: Case, hasNetwork: boolean, logins: readonly SecretGrant[]): Grants {
  if (facts.subject.session.tier !== 'workspace-write') return NO_GRANTS;
  // A login brings its own route, which leads to that repository alone.
  const hasLogin = ({ url }: GitContact): boolean =>
    logins.some((login) => login.kind === 'git' && login.url === url);
  const contacts = facts.gitPlan.flatMap((plan) =>
    plan.contacts.filter((each) => !hasLogin(each) || clonesNested(plan)),
  );
  return mergeGrants(
    repositoryData(facts, hasNetwork),
    ...contacts.map((contact) => ifGrantable(() => routeTo(contact, facts))),
    ...facts.gitPlan.map((plan) => ifGrantable(() => worktreeFolder(plan, facts))),
  );
}

/** What the operator should know of the line's git commands, beyond what they open. */
export function gitWarnings(facts: Case): string[] {
  const warnings = facts.gitPlan.flatMap(({ contacts, worktree }) => [
    ...contacts.flatMap(({ forces, deletes, remote = 'the remote' }) => [
      ...(forces ? [`The push is forced, and can discard commits on ${remote}.`] : []),
      ...(deletes ? [`The push can delete branches or tags on ${remote}.`] : []),
    ]),
    ...(worktree?.action === 'add' && !isInWorkspace(worktree.folder, facts)
      ? [`Once ${worktree.folder} is a worktree, all of this session's commands can write there.`]
      : []),
  ]);
  return [...new Set(warnings)];
}
