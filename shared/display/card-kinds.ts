import { type Card, isCommandCard } from '../approval';
import type { Grants, PathGrant } from '../boundary';
import { summarizeSecrets } from './secret-facts';

/** How a card reads in the window, on the command line and in a notification. */
export interface CardDescription {
  /** The card's heading. */
  question: string;
  /** Follows the session's name, as in "shop asks to run a command". */
  request: string;
  /** What it is about, in the agent's own text. */
  subject: string;
  /** Why it cannot be rehearsed, where it cannot. */
  noRehearsal?: string;
}

const PATH_NOUNS: Record<PathGrant['scope'], string> = {
  file: 'one file',
  tree: 'one folder',
  socket: 'one socket',
  git: 'writes to .git',
};

const NO_SANDBOX = 'Run with no sandbox?';

function summarizeGrants({ network, paths, secrets = [] }: Grants): string {
  const parts = summarizeSecrets(secrets);
  if (network === true) parts.push('network');
  else if (network) parts.push(network.length === 1 ? 'one host' : `${network.length} hosts`);
  const [first] = paths;
  if (first) {
    const single = paths.length === 1 || paths.every(({ scope }) => scope === 'git');
    parts.push(single ? PATH_NOUNS[first.scope] : `${paths.length} paths`);
  }
  return parts.join(' and ');
}

function grantQuestion({ confined, grants, reason }: Card): string {
  if (!confined) return NO_SANDBOX;
  const reach = summarizeGrants(grants);
  // With a reason, more is in doubt than the grants: the command itself, or a part of it.
  return reason ? `Run this, with ${reach}?` : `Allow ${reach}?`;
}

/** What makes a card graver than most. It shows even while the card is collapsed. */
export function dangerOf(card: Card): string | undefined {
  return isCommandCard(card) && card.destroys_work ? 'Destroys uncommitted work' : undefined;
}

/** What an approval opens, where `confined` and the grants alone would mislead. */
export function effectOf(card: Card): string | undefined {
  return card.kind === 'git_change'
    ? 'only the change shown. The command stays confined, but what the change names can later run as you'
    : undefined;
}

/** There is no default, so the compiler refuses a kind of card that has no description. */
export function describeCard(card: Card): CardDescription {
  switch (card.kind) {
    case 'command':
      return {
        question: card.confined ? 'Run this command?' : NO_SANDBOX,
        request: 'asks to run a command',
        subject: card.command,
      };
    case 'grant':
      return {
        question: card.push && card.confined ? `Push to ${card.push.remote}?` : grantQuestion(card),
        request: card.push ? 'asks to push' : 'asks for more access',
        subject: card.command,
      };
    case 'bypass':
      return {
        question: NO_SANDBOX,
        request: 'asks to run with no sandbox',
        subject: card.command,
      };
    case 'live_eval':
      return {
        question: 'Evaluate code with no sandbox?',
        request: 'asks to evaluate code with no sandbox',
        subject: card.command,
        noRehearsal: 'Live Eval runs in no sandbox, so it cannot be rehearsed.',
      };
    case 'file_edit':
      return {
        question: card.paths.length > 1 ? 'Let it edit these files?' : 'Let it edit this file?',
        request: 'asks to edit a file',
        subject: `${card.tool} ${card.paths.join(' ')}`,
        noRehearsal: "The client's own tools cannot be rehearsed.",
      };
    case 'file_read':
      return {
        question: 'Let it read credentials?',
        request: 'asks to read credentials',
        subject: `${card.tool} ${card.paths.join(' ')}`,
        noRehearsal: "The client's own tools cannot be rehearsed.",
      };
    case 'git_change':
      return {
        question: 'Allow this change, which can run programs outside the sandbox?',
        request: "asks to change git's settings or hooks",
        subject: card.command,
        noRehearsal: 'The card shows the whole change, so there is nothing to rehearse.',
      };
    case 'host':
      return {
        question: 'Let it reach this host?',
        request: 'asks to reach a host',
        subject: card.command,
        noRehearsal: 'Only a command that has not started can be rehearsed.',
      };
  }
}
