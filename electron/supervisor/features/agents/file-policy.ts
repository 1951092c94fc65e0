import { resolve } from 'node:path';
import { runsDirect, type Session } from '@shared/session';
import { expandHome } from '../../base/config/fields';
import type { Services } from '../../base/services';
import {
  grantRefusal,
  type ProtectedPaths,
  protectedPaths,
} from '../../engine/sandbox/protected-paths';
import { entryAt, isWithin, realPathOf } from '../../engine/sandbox/real-path';
import { tempFolderOf } from '../../engine/sandbox/session-folders';
import { isWorkingFile } from './working-files';

export type FileAccess = 'edit' | 'read' | 'search';

export interface Objection {
  verdict: 'ask' | 'deny';
  reason: string;
}

function isUnder(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

/** What a session's settings say of the real paths that a client's own tool names. */
export class FilePolicy {
  private readonly protection: ProtectedPaths;

  constructor(
    private readonly services: Pick<Services, 'places' | 'config'>,
    private readonly session: Session,
    private readonly env: Record<string, string>,
  ) {
    this.protection = protectedPaths(services, session.workspace, env);
  }

  /** Undefined where Watchdeck has no opinion. */
  objectionTo(path: string, access: FileAccess): Objection | undefined {
    const concern = this.refusal(path, access) ?? this.doubt(path, access);
    if (concern === undefined || this.isSessionTemp(path)) return undefined;
    if (concern.verdict === 'deny') return concern;
    const { workspace, tier } = this.session;
    const { home } = this.services.places;
    const places = { home, workspace, env: this.env, isReadOnly: tier === 'read-only' };
    const isOwn = isWorkingFile(path, access === 'edit' ? 'write' : 'read', places);
    return isOwn || runsDirect(this.session) ? undefined : concern;
  }

  isCredential(path: string): boolean {
    const { unreadable, readable } = this.protection;
    const exceptions = readable.filter((exception) => isWithin(path, exception));
    const stores = unreadable.filter((store) => isWithin(path, store));
    return stores.some((store) => !exceptions.some((exception) => isWithin(exception, store)));
  }

  private isSessionTemp(path: string): boolean {
    return isWithin(path, realPathOf(tempFolderOf(this.services.places, this.session.id)));
  }

  private refusal(path: string, access: FileAccess): Objection | undefined {
    const sealed = grantRefusal(this.protection, path, access === 'edit' ? 'write' : 'read');
    if (sealed !== undefined) return { verdict: 'deny', reason: sealed };
    const { config, places } = this.services;
    const listed = config.current.protected_paths.unreadable.map((named) =>
      realPathOf(resolve(this.session.workspace, expandHome(named, places.home))),
    );
    if (!isUnder(path, listed) || !this.isCredential(path)) return undefined;
    return { verdict: 'deny', reason: `${path} is among the operator's unreadable paths.` };
  }

  private doubt(path: string, access: FileAccess): Objection | undefined {
    const reason = access === 'edit' ? this.doubtOfWrite(path) : this.doubtOfRead(path, access);
    return reason === undefined ? undefined : { verdict: 'ask', reason };
  }

  private doubtOfWrite(path: string): string | undefined {
    const { workspace, tier } = this.session;
    if (this.isCredential(path)) return `${path} is in a credential store.`;
    if (isUnder(path, this.protection.readOnly)) {
      return `${path} is protected: it can run a program or widen permissions.`;
    }
    if (!isWithin(path, workspace)) return `${path} is outside the workspace.`;
    if (tier === 'read-only') return 'The session is read-only.';
    return this.services.config.trusted ? undefined : 'The configuration is invalid.';
  }

  private doubtOfRead(path: string, access: FileAccess): string | undefined {
    if (this.isCredential(path)) return `${path} is in a credential store.`;
    if (access !== 'search') return undefined;
    // One inside the workspace would put a card before every search of the project.
    const store = this.protection.unreadable.find(
      (each) => isWithin(each, path) && !isWithin(each, this.session.workspace) && entryAt(each),
    );
    return store && `A search of ${path} reaches the credential store ${store}.`;
  }
}
