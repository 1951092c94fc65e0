import type { Card } from '@shared/approval';
import type { Grants, PathGrant } from '@shared/boundary';

const PATH_NOUNS: Record<PathGrant['scope'], string> = {
  file: 'one file',
  tree: 'one folder',
  socket: 'one socket',
  git: 'writes to .git',
};

function describeGrants({ network, paths }: Grants): string {
  const parts: string[] = [];
  if (network === true) parts.push('network');
  else if (network) parts.push(network.length === 1 ? 'one host' : `${network.length} hosts`);
  const [first] = paths;
  if (first) {
    const single = paths.length === 1 || paths.every(({ scope }) => scope === 'git');
    parts.push(single ? PATH_NOUNS[first.scope] : `${paths.length} paths`);
  }
  return parts.join(' and ');
}

/** The question that a card asks. */
export function questionOf(card: Card): string {
  if (card.kind === 'live_eval') return 'Evaluate code with no sandbox?';
  if (card.kind === 'host') return 'Let it reach this host?';
  if (card.kind === 'bypass' || !card.confined) return 'Run with no sandbox?';
  if (card.kind !== 'grant') return 'Run this command?';
  const reach = describeGrants(card.grants);
  // With a reason, more is in doubt than the grants: the command itself, or a part of it.
  return card.reason ? `Run this, with ${reach}?` : `Allow ${reach}?`;
}

/** How far a path grant reaches, in words that follow the path. */
export function describeScope({ scope, access }: PathGrant): string {
  switch (scope) {
    case 'tree':
      return 'and everything in it';
    case 'file':
      return access === 'write' ? 'this file, in place only' : 'this file only';
    case 'socket':
      return 'this socket only';
    case 'git':
      return 'but not its hooks or config';
  }
}

/** What a remembered rule gives, unless that is just what the card already lists. */
export function describeRemembered(
  { grants, remember }: Card,
  widened: boolean,
): string | undefined {
  if (!remember?.grants) return remember?.summary;
  const isAsListed = widened || JSON.stringify(remember.grants) === JSON.stringify(grants);
  if (!isAsListed) return remember.summary;
  return remember.allows_command ? 'Matching commands also run with no card.' : undefined;
}

/** The card as it stands with the containing folders that the operator has chosen. */
export function withTrees(card: Card, trees: Record<string, string>): Card {
  const paths = card.grants.paths.map((grant): PathGrant => {
    const tree = trees[grant.path];
    return tree === undefined ? grant : { ...grant, path: tree, scope: 'tree' };
  });
  return { ...card, grants: { ...card.grants, paths } };
}
