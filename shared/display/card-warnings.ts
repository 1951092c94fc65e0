import type { Card } from '../approval';

/** The card's warnings. Those that follow from a grant's scope go when the operator widens it. */
export function warningsOf({ grants, warnings }: Pick<Card, 'grants' | 'warnings'>): string[] {
  const inPlace = grants.paths
    .filter(({ scope, access }) => scope === 'file' && access === 'write')
    .map(({ path }) => `A tool that replaces ${path}, such as sed -i, needs its folder.`);
  return [...warnings, ...inPlace];
}
