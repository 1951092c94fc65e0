import type { Card } from '@shared/approval';
import type { PathGrant } from '@shared/boundary';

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
  if (!isAsListed || remember.whole_line || remember.local_git) return remember.summary;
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
