import { type Grants, NO_GRANTS, type Tier, tierSchema } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { BypassRule, Profile } from '@shared/rule';
import type { Session } from '@shared/session';
import type { Case } from './case';
import { gitNeeds } from './git-needs';
import { isEmpty, mergeGrants, missingGrants } from './grant-sets';
import { normalizeNetwork } from './hosts';
import { quoteStep } from './restrictions';
import { misfitOf, namesPartOfLine, profileFits } from './step-coverage';

const MAX_GRANTED_PATHS = 64;

/** What a confined command gets beyond its tier. */
export interface Reach {
  /** What it asked for, and what its git commands plainly need. */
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
  const secrets = facts.secrets.named(requested.secrets ?? []);
  return mergeGrants({ network: normalizeNetwork(requested.network), paths, secrets });
}

function currentGrants({ grants }: Profile, facts: Case): Grants {
  return {
    ...grants,
    paths: grants.paths.flatMap((grant) => facts.pathGrants.refresh(grant) ?? []),
    secrets: grants.secrets?.filter((grant) => facts.secrets.stillExists(grant)),
  };
}

function stillMissing(wanted: Grants, held: Grants, facts: Case): Grants {
  return missingGrants(wanted, held, (tree, grant) => facts.pathGrants.treeOpens(tree, grant));
}

/** Throws where the request is invalid. */
export function reachOf(facts: Case): Reach {
  // A read-only call gets nothing that a card did not show for this very command.
  const remembered = facts.subject.terms?.read_only ? [] : facts.rules('grant');
  const profiles = remembered
    .filter(({ rule }) => stillHolds(rule, facts.subject.session))
    .filter(({ rule, patterns }) =>
      rule.whole_line
        ? namesPartOfLine(patterns, facts)
        : profileFits(patterns, rule.grants, facts),
    )
    .map(({ rule }) => rule);
  const held = mergeGrants(...profiles.map((profile) => currentGrants(profile, facts)));
  const requested = requestedGrants(facts);
  const hasNetwork = requested.network !== false || held.network !== false;
  const logins = facts.secrets.implied(facts);
  const wanted = mergeGrants(requested, gitNeeds(facts, hasNetwork, logins), {
    ...NO_GRANTS,
    secrets: logins,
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
