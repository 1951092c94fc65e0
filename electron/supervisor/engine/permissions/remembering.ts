import type { ApprovalScope, RememberOffer } from '@shared/approval';
import type { Grants } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import { describeGrants } from '@shared/rule';
import { nameSet } from '../../base/shell-syntax/arguments';
import { parsePattern } from '../../base/shell-syntax/pattern';
import { programOf, type Word } from '../../base/shell-syntax/script';
import type { Case } from './case';
import type { Objection } from './command-policy';
import { contactsRemote, LOCAL_GIT } from './git-commands';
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
  profileFits,
  unsafeVariable,
} from './step-coverage';
import type { Step } from './steps';
import { workspaceKey } from './workspace-key';

const MAX_PATTERNS = 32;
const SSH_PROGRAMS = nameSet('ssh scp sftp rsync ssh-add ssh-copy-id sshfs mosh autossh');
const LOCAL_GIT_PATTERNS = LOCAL_GIT.patterns.map(parsePattern);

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
  const isGitOnly =
    grants.network === false && grants.paths.every((grant) => grant.scope === 'git');
  // Under `ask` the patterns also become allow rules, so they name only what is being approved.
  const isBuiltIn = isGitOnly && named.some(isLocalGit) && objection === undefined;
  const proposed = proposeAll(
    isBuiltIn ? named.filter((step) => !isLocalGit(step)) : named,
    isExact,
  );
  if (proposed === undefined) return undefined;
  // What is not git comes first, or the operator would miss it at the end of a long list.
  const patterns = isBuiltIn ? [...proposed, ...LOCAL_GIT.patterns] : proposed;
  if (!profileFits(patterns.map(parsePattern), grants, facts)) return undefined;
  const may = `may ${describeGrants(grants).join(', and ')}`;
  return {
    ...offer,
    patterns,
    grants,
    profile: isBuiltIn && proposed.length === 0 ? LOCAL_GIT.name : undefined,
    summary: objection
      ? `Matching commands run with no card, and ${may}.`
      : `Matching commands ${may}.`,
  };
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
    rules.push({ ...origin, action: 'grant', name, patterns, grants: offer.grants, tier });
  }
  return rules;
}
