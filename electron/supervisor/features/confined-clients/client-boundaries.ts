import type { ClientMountAccess } from '@shared/api/confined-client';
import { log } from '../../base/runtime/log';
import type { ChangeWatcher } from '../../engine/executions/steps';
import type { ConfinedArrivals } from '../../engine/presence/confined-arrivals';
import type { Access } from '../../engine/sandbox/mount-plan';
import { isWithin } from '../../engine/sandbox/real-path';
import type { WatchPlan } from '../../engine/sandbox/watch-plan';
import type { Sessions } from '../../engine/sessions/sessions';

/** A client runs for hours, mostly idle, so its workspace is surveyed less often than a command's. */
const SURVEY_EVERY_MS = 10_000;

export interface ClientBoundary {
  launchId: string;
  sessionId: string;
  mounts: ClientMountAccess[];
  watch: WatchPlan;
}

/** The sandboxes of the confined clients that are running, as their launches describe them. */
export class ClientBoundaries {
  private readonly boundaries = new Set<ClientBoundary>();
  private isStopping = false;

  constructor(
    private readonly sessions: Pick<Sessions, 'get'>,
    private readonly arrivals: ConfinedArrivals,
    private readonly watcher: ChangeWatcher,
  ) {}

  /** Gives the function to call when its launch has gone. */
  add(boundary: ClientBoundary): () => void {
    const lastCheck = this.watcher.watch(boundary.sessionId, boundary.watch, SURVEY_EVERY_MS);
    this.boundaries.add(boundary);
    return (): void => {
      this.boundaries.delete(boundary);
      if (this.isStopping) return;
      lastCheck().catch((error: unknown) => log.error("A client's files went unchecked.", error));
    };
  }

  /** What the session's client can do with a real path. Undefined where it is not confined. */
  accessTo(sessionId: string, path: string): Access | undefined {
    if (!this.sessions.get(sessionId).client?.confined) return undefined;
    const boundary = [...this.boundaries].findLast(
      (each) => each.sessionId === sessionId || this.arrivals.hasVisited(each.launchId, sessionId),
    );
    return boundary?.mounts.findLast((mount) => isWithin(path, mount.path))?.access;
  }

  /** The clients outlive this supervisor, so the next one checks what they wrote meanwhile. */
  keepWatchesOpen(): void {
    this.isStopping = true;
  }
}
