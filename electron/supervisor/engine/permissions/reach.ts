import { existsSync } from 'node:fs';
import { type Grants, NO_GRANTS, type PathGrant, type Tier, tierSchema } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { BypassRule, Profile } from '@shared/rule';
import type { Session } from '@shared/session';
import { findRepository } from '../sandbox/git-repository';
import { realPathOf } from '../sandbox/real-path';
import type { Case } from './case';
import { gitFolder, writesRepository } from './git-commands';
import { isEmpty, mergeGrants, missingGrants } from './grant-sets';
import { normalizeNetwork } from './hosts';
import { quoteStep } from './restrictions';
import { misfitOf, profileFits } from './step-coverage';

const MAX_GRANTED_PATHS = 64;

/** What a confined command gets beyond its tier. */
export interface Reach {
  /** What it asked for, and the git grant where it plainly needs that. */
  wanted: Grants;
  /** The part of that which no remembered profile gives. */
  missing: Grants;
  /** All that it would run with. */
  grants: Grants;
  profiles: Profile[];
}

function rank(tier: Tier): number {
  return tierSchema.options.indexOf(tier);
}

/** Under `full-access` only a pinned tier confines, and only that session's cards reach past it. */
export function takesWorkspaceProfiles(session: Session): boolean {
  return session.mode !== 'full-access';
}

function stillHolds(rule: Profile | BypassRule, session: Session): boolean {
  if (rule.session_id === undefined && !takesWorkspaceProfiles(session)) return false;
  return rank(session.tier) >= rank(rule.tier);
}

function requestedGrants(facts: Case): Grants {
  const { requested, session } = facts.subject;
  if (requested === undefined) return NO_GRANTS;
  if (requested.read.length + requested.write.length > MAX_GRANTED_PATHS) {
    throw new WatchdeckError(
      'invalid_grant',
      `A request names at most ${MAX_GRANTED_PATHS} paths. Name the folder that holds them.`,
    );
  }
  const needsGrant = (path: string): boolean =>
    session.tier !== 'workspace-write' || !facts.pathGrants.isCreatable(path);
  const paths = [
    ...requested.read.map((path) => facts.pathGrants.resolve(path, 'read')),
    ...requested.write.filter(needsGrant).map((path) => facts.pathGrants.resolve(path, 'write')),
  ];
  return mergeGrants({ network: normalizeNetwork(requested.network), paths });
}

/** Asking at once spares the agent a failure whose only cure is this grant. */
function impliedGitGrant(facts: Case, hasNetwork: boolean): PathGrant[] {
  if (facts.subject.session.tier !== 'workspace-write') return [];
  const writers = facts.steps.filter((step) => writesRepository(step, hasNetwork));
  const grant = writers.length > 0 ? facts.pathGrants.gitGrant() : undefined;
  if (grant === undefined) return [];
  const folders = [...new Set(writers.map((step) => gitFolder(step, facts.home)))];
  const isOurs = (folder: string | undefined): boolean =>
    folder !== undefined &&
    existsSync(folder) &&
    findRepository(realPathOf(folder))?.commonDir === grant.path;
  return folders.some(isOurs) ? [grant] : [];
}

function currentGrants({ grants }: Profile, facts: Case): Grants {
  return {
    ...grants,
    paths: grants.paths.flatMap((grant) => facts.pathGrants.refresh(grant) ?? []),
  };
}

function stillMissing(wanted: Grants, held: Grants, facts: Case): Grants {
  return missingGrants(wanted, held, (tree, grant) => facts.pathGrants.treeOpens(tree, grant));
}

/** Throws where the request is invalid. */
export function reachOf(facts: Case): Reach {
  const profiles = facts
    .rules('grant')
    .filter(({ rule }) => stillHolds(rule, facts.subject.session))
    .filter(({ rule, patterns }) => profileFits(patterns, rule.grants, facts))
    .map(({ rule }) => rule);
  const held = mergeGrants(...profiles.map((profile) => currentGrants(profile, facts)));
  const requested = requestedGrants(facts);
  const hasNetwork = requested.network !== false || held.network !== false;
  const wanted = mergeGrants(requested, {
    network: false,
    paths: impliedGitGrant(facts, hasNetwork),
  });
  const missing = stillMissing(wanted, held, facts);
  return { wanted, missing, grants: mergeGrants(missing, held), profiles };
}

export function nameProfile({ name, patterns }: Profile): string {
  return `the profile \`${name ?? patterns.join(', ')}\``;
}

/** Why the operator is asked for what a profile seems to give already. */
export function nearMiss(facts: Case, missing: Grants): string | undefined {
  for (const { rule, patterns } of facts.rules('grant')) {
    const misfit = misfitOf(patterns, rule.grants, facts);
    if (misfit === undefined || !stillHolds(rule, facts.subject.session)) continue;
    if (!isEmpty(stillMissing(missing, currentGrants(rule, facts), facts))) continue;
    const part = misfit.words.length > 0 ? quoteStep(misfit) : 'a variable or a redirect';
    return `That is remembered in ${nameProfile(rule)}, which does not extend to ${part}.`;
  }
  return undefined;
}

/** The remembered approval of exactly this bypass. */
export function rememberedBypass(facts: Case): BypassRule | undefined {
  const { command, cwd, session, tty } = facts.subject;
  if (tty || facts.steps.some((step) => facts.isShadowed(step))) return undefined;
  return facts
    .rules('bypass')
    .map(({ rule }) => rule)
    .find((rule) => rule.command === command && rule.cwd === cwd && stillHolds(rule, session));
}
