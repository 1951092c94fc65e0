import { messageOf } from '@shared/errors';
import type { CacheViews } from '../../../base/process/launch-spec';
import type { Timer } from '../../../base/runtime/clock';
import type { Services } from '../../../base/services';
import type { Confinement, SandboxSession } from '../sandbox';
import { type CacheFolders, makeCacheFolders } from './cache-folders';
import { ViewHolder } from './view-holder';

/** Starting a holder again takes some milliseconds, and an idle one keeps kernel memory. */
const IDLE_MS = 120_000;

interface Use {
  commands: number;
  sessions: Set<string>;
  holder?: ViewHolder;
  idle?: Timer;
}

/** One command's use of its repository's caches. */
export interface CacheLease {
  folders: CacheFolders;
  /** Mounts what is missing. A folder that the kernel refuses is left out, with an alert. */
  views(folders: string[], bwrap: string): Promise<Omit<CacheViews, 'keptReal'>>;
  release(): void;
}

/** Knows which repositories' caches are in use, and keeps their holders for that long. */
export class RepositoryCaches {
  private readonly uses = new Map<string, Use>();

  constructor(private readonly services: Pick<Services, 'places' | 'clock' | 'alerts'>) {}

  /** Keeps the caches in use until the confinement concludes. */
  async during(
    session: SandboxSession,
    confine: (lease: CacheLease) => Promise<Confinement>,
  ): Promise<Confinement> {
    const lease = this.lease(session);
    try {
      const confinement = await confine(lease);
      return {
        ...confinement,
        conclude: (...result) => {
          lease.release();
          return confinement.conclude(...result);
        },
      };
    } catch (error) {
      lease.release();
      throw error;
    }
  }

  private lease(session: SandboxSession): CacheLease {
    const folders = makeCacheFolders(this.services.places, session.workspace);
    const use: Use = this.uses.get(folders.id) ?? { commands: 0, sessions: new Set() };
    this.uses.set(folders.id, use);
    use.commands += 1;
    use.sessions.add(session.id);
    use.idle?.cancel();
    let isReleased = false;
    return {
      folders,
      views: (paths, bwrap) => {
        use.holder ??= new ViewHolder(folders.layers, (path, error) => this.warn(path, error));
        return use.holder.provide(paths, bwrap);
      },
      release: (): void => {
        if (isReleased) return;
        isReleased = true;
        use.commands -= 1;
        if (use.commands > 0 || this.uses.get(folders.id) !== use) return;
        if (use.holder === undefined) this.letGo(folders.id);
        else use.idle = this.services.clock.after(IDLE_MS, () => this.letGo(folders.id));
      },
    };
  }

  isInUse(id: string): boolean {
    return (this.uses.get(id)?.commands ?? 0) > 0;
  }

  /** Ends a repository's holder, unless a command still has its own lease on it. */
  letGo(id: string): void {
    const use = this.uses.get(id);
    use?.idle?.cancel();
    use?.holder?.close({ isInUse: use.commands > 0 });
    this.uses.delete(id);
  }

  releaseSession(sessionId: string): void {
    for (const [id, use] of this.uses) {
      use.sessions.delete(sessionId);
      if (use.sessions.size === 0 && use.commands === 0) this.letGo(id);
    }
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.uses.values()].map((use) => use.holder?.settled()));
    for (const id of [...this.uses.keys()]) this.letGo(id);
  }

  private warn(folder: string, error: unknown): void {
    this.services.alerts.raise({
      id: `cache-view:${folder}`,
      severity: 'warning',
      text: `Commands get no private copy of ${folder} (${messageOf(error)}), so that cache starts empty for them. List the folder under caches.except in config.yml to stop this alert.`,
    });
  }
}
