import { WatchdeckError } from '@shared/errors';
import { isWithin, PathResolver } from '../../engine/sandbox/real-path';
import type { Sessions } from '../../engine/sessions/sessions';

/**
 * A task's workspace is looked up anew for each run. Throws where the way there leaves another
 * workspace through a link, which a command there could have made.
 */
export function refuseAgentsLink(workspace: string, sessions: Pick<Sessions, 'all'>): void {
  const { path, links } = new PathResolver().resolve(workspace);
  if (links.length === 0) return;
  for (const session of sessions.all()) {
    if (session.tier === 'read-only' || isWithin(path, session.workspace)) continue;
    const link = links.find(
      (each) => each.path !== session.workspace && isWithin(each.path, session.workspace),
    );
    if (link === undefined) continue;
    throw new WatchdeckError(
      'invalid_workspace',
      `The workspace ${workspace} leads to ${path} through the link ${link.path}, which an agent could have made. If that is the right folder, name it in the task.`,
    );
  }
}
