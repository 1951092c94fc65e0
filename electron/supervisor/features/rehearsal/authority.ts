import type { CommandCard } from '@shared/approval';
import type { Authority, PathGrant, Tier } from '@shared/boundary';
import { describeGrants } from '@shared/rule';
import type { PathGrants } from '../../engine/permissions/path-grants';
import type { ProtectedPaths } from '../../engine/sandbox/protected-paths';
import { entryAt, isWithin } from '../../engine/sandbox/real-path';

function canBeOverlaid({ access, path, scope }: PathGrant, paths: ProtectedPaths): boolean {
  const entry = entryAt(path);
  const isPlain = entry !== undefined && (entry.isFile() || entry.isDirectory());
  if (access !== 'write' || !isPlain) return false;
  // Git's data is readable anyway, and a rehearsal of `git reset --hard` shows nothing without it.
  const guarded = scope === 'git' ? paths.unreadable : [...paths.unreadable, ...paths.readOnly];
  return ![...guarded, '/dev', '/sys'].some((folder) => isWithin(path, folder));
}

/** What a card's command gets before anyone has approved it, and in words what it goes without. */
export function rehearsalAuthority(
  card: CommandCard,
  sessionTier: Tier,
  pathGrants: PathGrants,
): { authority: Authority; limits: string[] } {
  // An unconfined run can write the git data without asking for it.
  const wanted = card.confined ? card.grants.paths : [pathGrants.gitGrant() ?? []].flat();
  const given = wanted.filter((grant) => canBeOverlaid(grant, pathGrants.protection));
  const withheld = describeGrants({
    ...card.grants,
    paths: wanted.filter((grant) => !given.includes(grant)),
  });
  const limits = [
    !card.confined &&
      'The real run is not confined, so it can change files that are not listed here. This one could write only in the workspace.',
    withheld.length > 0 && `Unlike the real run, it could not ${withheld.join(', or ')}.`,
    card.tty && 'It had no terminal, and nothing was typed into it.',
  ];
  return {
    authority: {
      tier: card.confined ? sessionTier : 'workspace-write',
      confinement: 'kernel',
      grants: { network: false, paths: given },
      bypass: false,
    },
    limits: limits.filter((limit) => limit !== false),
  };
}
