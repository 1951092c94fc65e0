import type { ApprovalScope, RememberOffer } from '@shared/approval';
import type { Grants, PathGrant } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import { describeGrants } from '@shared/rule';
import { nameSet } from '../../base/shell-syntax/arguments';
import { parsePattern } from '../../base/shell-syntax/pattern';
import { programOf, type Word } from '../../base/shell-syntax/script';
import type { Case } from './case';
import type { Objection } from './command-policy';
import { contactsRemote, gitOf, LOCAL_GIT } from './git-commands';
import { isEmpty } from './grant-sets';
import { covers } from './matching';
import { proposePattern } from './proposals';
import { takesWorkspaceProfiles } from './reach';
import type { RuleDraft } from './rule-book';
import {
  isDestructive,
  isGlue,
  isProvenReadOnly,
  mayRideAlong,
  namesPartOfLine,
  profileFits,
  unsafeVariable,
} from './step-coverage';
import type { Step } from './steps';
import { workspaceKey } from './workspace-key';

const MAX_PATTERNS = 32;
const SSH_PROGRAMS = nameSet('ssh scp sftp rsync ssh-add ssh-copy-id sshfs mosh autossh');
const LOCAL_GIT_PATTERNS = LOCAL_GIT.patterns.map(parsePattern);
const WHOLE_LINE_NAME = `${LOCAL_GIT.name}, whole line`;
const ALSO = {
  commands: "Local git commands, such as commit and rebase, may also write the repository's data.",
  lines:
    "In any line with a local git command, the whole line may also write the repository's data.",
};

/** A glob only chooses among files. A variable or a substitution can be anything next time. */
function isComputed(word: Word): boolean {
  return !word.literal && /[$`…]|[<>]\(/.test(word.text);
}

function isLocalGit(step: Step): boolean {
  return LOCAL_GIT_PATTERNS.some((pattern) => covers(pattern, step));
}

/** Undefined unless every step gets a pattern that is valid and matches it. */
function proposeAll(
  steps: readonly Step[],
  isExact: (step: Step) => boolean,
): string[] | undefined {
  const patterns = new Set<string>();
  for (const step of steps) {
    if (step.words.some(isComputed) && !isLocalGit(step)) return undefined;
    const pattern = proposePattern(step, isExact(step));
    try {
      if (pattern === undefined || !covers(parsePattern(pattern), step)) return undefined;
    } catch {
      // Too long for a pattern, or of several lines.
      return undefined;
    }
    if (patterns.add(pattern).size > MAX_PATTERNS) return undefined;
  }
  return [...patterns];
}

function scopesFor(facts: Case): ApprovalScope[] {
  return takesWorkspaceProfiles(facts.subject.session)
    ? ['once', 'session', 'workspace']
    : ['once', 'session'];
}

/** What a card may offer to remember, so that the same call needs none next time. */
export function offerRules(
  facts: Case,
  objection: Objection | undefined,
  grants: Grants,
): RememberOffer | undefined {
  const { script, subject } = facts;
  if (subject.tty || script.unreadable || script.dynamic) return undefined;
  if (objection && !objection.steps) return undefined;
  if (grants.secrets?.some((grant) => grant.kind === 'git' && grant.forced)) return undefined;
  const objected = objection?.steps ?? [];
  const isExact = (step: Step): boolean => objected.includes(step) && isDestructive(step, facts);
  const offer = {
    editable: true,
    scopes: scopesFor(facts),
    allows_command: objection !== undefined,
  };
  if (isEmpty(grants)) {
    const patterns = proposeAll(objected, isExact);
    return patterns && { ...offer, patterns, summary: 'Matching commands run with no card.' };
  }

  const active = facts.steps.filter((step) => !isProvenReadOnly(step, facts));
  let named = facts.steps.filter((step) => !mayRideAlong(step, active, facts));
  if (named.length === 0) named = facts.steps.filter((step) => !isGlue(step, facts));
  const gitGrant = named.some(isLocalGit) ? facts.pathGrants.gitGrant() : undefined;
  const isOwnGit = ({ scope, path }: PathGrant): boolean =>
    scope === 'git' && path === gitGrant?.path;
  // Under `ask` the patterns also become allow rules, so they name only what is being approved.
  const offersLocalGit = objection === undefined && grants.paths.some(isOwnGit);
  const isGitOnly = isEmpty({ ...grants, paths: grants.paths.filter((grant) => !isOwnGit(grant)) });
  if (offersLocalGit && isGitOnly) return offerLocalGit(facts, offer, grants);

  const patterns = proposeAll(named, isExact);
  if (patterns === undefined) return undefined;
  if (!profileFits(patterns.map(parsePattern), grants, facts)) return undefined;
  const may = `may ${describeGrants(grants).join(', and ')}`;
  const summary = objection
    ? `Matching commands run with no card, and ${may}.`
    : `Matching commands ${may}.`;
  if (!offersLocalGit) return { ...offer, patterns, grants, summary };
  const local_git = named.every(gitOf) ? 'commands' : 'lines';
  return { ...offer, patterns, grants, local_git, summary: `${summary} ${ALSO[local_git]}` };
}

/** Where other programs share the line, one choice covers them all, as they differ each time. */
function offerLocalGit(
  facts: Case,
  offer: Omit<RememberOffer, 'patterns'>,
  grants: Grants,
): RememberOffer | undefined {
  if (!namesPartOfLine(LOCAL_GIT_PATTERNS, facts)) return undefined;
  const { name, patterns } = LOCAL_GIT;
  const may = `may ${describeGrants(grants).join(', and ')}`;
  if (profileFits(LOCAL_GIT_PATTERNS, grants, facts)) {
    return { ...offer, patterns, grants, profile: name, summary: `Matching commands ${may}.` };
  }
  const summary = `In a line with a matching command, the whole line ${may}, whatever else it runs.`;
  return { ...offer, patterns, grants, profile: WHOLE_LINE_NAME, whole_line: true, summary };
}

/** A bypass is remembered at most for its exact text and one session, and never for SSH. */
export function offerBypass(facts: Case): RememberOffer | undefined {
  const { script, steps, subject } = facts;
  const usesSsh =
    /\bssh\b/i.test(`${subject.command} ${subject.requested?.justification}`) ||
    steps.some((step) => SSH_PROGRAMS.has(programOf(step) ?? '') || contactsRemote(step));
  const canChange = (step: Step): boolean =>
    [...step.words, ...step.redirects.map(({ target }) => target)].some((word) => !word.literal) ||
    unsafeVariable(step) !== undefined ||
    facts.isShadowed(step);
  if (subject.tty || script.unreadable || script.dynamic || usesSsh || steps.some(canChange)) {
    return undefined;
  }
  return {
    patterns: [subject.command],
    editable: false,
    scopes: ['once', 'session'],
    summary: 'This exact command, in this folder, gets its bypass with no card.',
  };
}

function checkEdit(offer: RememberOffer, patterns: readonly string[], facts: Case): void {
  const refuse = (cause: string): never => {
    throw new WatchdeckError('invalid_pattern', cause);
  };
  if (!offer.editable)
    refuse('This card is remembered only as its exact command. Leave it unedited.');
  if (patterns.length === 0 || patterns.length > MAX_PATTERNS) {
    refuse(`Give 1 to ${MAX_PATTERNS} patterns, or allow it once.`);
  }
  const parsed = patterns.map(parsePattern);
  if (parsed.some((pattern) => pattern.words.length === 0)) {
    refuse('A lone * matches every command. Start the pattern with the name of one.');
  }
  if (!facts.steps.some((step) => parsed.some((pattern) => covers(pattern, step)))) {
    refuse('No pattern matches the command on this card. Correct it, or allow it once.');
  }
}

/** The rules that accepting an offer stores. Throws where the operator's edit is invalid. */
export function rulesFromOffer(
  offer: RememberOffer,
  choice: { scope: ApprovalScope; patterns?: string[] | undefined },
  facts: Case,
): RuleDraft[] {
  const { session, command, cwd } = facts.subject;
  const patterns = choice.patterns?.map((pattern) => pattern.trim()) ?? offer.patterns;
  const isEdited = patterns.join('\n').trim() !== offer.patterns.join('\n').trim();
  if (isEdited) checkEdit(offer, patterns, facts);
  const place =
    choice.scope === 'session'
      ? { session_id: session.id }
      : { workspace: workspaceKey(session.workspace) };
  const origin = { source: 'card', ...place } as const;
  const { tier } = session;
  if (!offer.editable) return [{ ...origin, action: 'bypass', command, cwd, tier }];

  const rules: RuleDraft[] = offer.allows_command
    ? patterns.map((pattern) => ({ ...origin, action: 'allow', pattern }))
    : [];
  if (offer.grants) {
    const name = isEdited ? undefined : offer.profile;
    const { grants, whole_line } = offer;
    rules.push({ ...origin, action: 'grant', name, patterns, grants, tier, whole_line });
  }
  const gitGrant = offer.local_git && !isEdited ? facts.pathGrants.gitGrant() : undefined;
  if (gitGrant) {
    const reach = offer.local_git === 'lines' ? { name: WHOLE_LINE_NAME, whole_line: true } : {};
    const grants = { network: false, paths: [gitGrant] };
    rules.push({ ...origin, action: 'grant', ...LOCAL_GIT, ...reach, grants, tier });
  }
  return rules;
}
