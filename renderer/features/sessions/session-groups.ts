import type { Session } from '@shared/session';

export interface SessionGroup {
  /** A repository's main folder, or a workspace that is in none. */
  folder: string;
  name: string;
  sessions: Session[];
}

export function folderOf({ repository, workspace }: Session): string {
  return repository ?? workspace;
}

export function folderName(folder: string): string {
  return folder.split(/[\\/]/).findLast(Boolean) ?? folder;
}

/** An agent's session that is open and not put away. */
export function isCurrent({ archived, closed_at, task }: Session): boolean {
  return !archived && closed_at === undefined && task === undefined;
}

/** The current sessions by repository. Both come by age, so that nothing moves as agents work. */
export function groupByRepository(sessions: Iterable<Session>): SessionGroup[] {
  const groups = new Map<string, SessionGroup>();
  for (const session of [...sessions]
    .filter(isCurrent)
    .sort((a, b) => a.created_at - b.created_at)) {
    const folder = folderOf(session);
    const group = groups.get(folder) ?? { folder, name: folderName(folder), sessions: [] };
    groups.set(folder, group);
    group.sessions.push(session);
  }
  return [...groups.values()];
}
