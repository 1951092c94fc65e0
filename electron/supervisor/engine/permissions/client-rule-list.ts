import { createHash } from 'node:crypto';
import type { ClientGuards } from '@shared/client-guards';
import type { CommandRule } from '@shared/rule';
import type { Session } from '@shared/session';

const DIGEST_CHARS = 7;

function rulesOf({ client, shell, paths, read_only }: ClientGuards): CommandRule[] {
  const mode = read_only ? [{ ...read_only, action: 'deny' as const }] : [];
  return [...shell, ...paths, ...mode].map(({ action, text, origin }) => {
    const digest = createHash('sha256').update([client, action, text, origin].join('\0'));
    const id = `c${digest.digest('hex').slice(0, DIGEST_CHARS)}`;
    return { id, source: 'client', action, pattern: text, client, origin };
  });
}

/** The clients' own guards in these sessions, each listed once. */
export function listClientRules(sessions: readonly Session[]): CommandRule[] {
  const rules = sessions.flatMap(({ guards = [] }) => guards.flatMap(rulesOf));
  return [...new Map(rules.map((rule) => [rule.id, rule])).values()];
}
