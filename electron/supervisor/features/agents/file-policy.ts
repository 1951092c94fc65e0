import { runsDirect, type Session } from '@shared/session';
import type { Services } from '../../base/services';
import { configuredPaths } from '../../engine/sandbox/configured-paths';
import type { Access } from '../../engine/sandbox/mount-plan';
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
    /** What the client's own sandbox leaves it of a path. Undefined where it has none. */
    private readonly clientAccessTo: (path: string) => Access | undefined,
  ) {
    this.protection = protectedPaths(services, session.workspace, env);
  }

  /** Undefined where Watchdeck has no opinion. */
  objectionTo(path: string, access: FileAccess): Objection | undefined {
    if (this.isSessionTemp(path)) return this.outOfReach(path, access);
    const concern =
      this.refusal(path, access) ?? this.outOfReach(path, access) ?? this.doubt(path, access);
    if (concern === undefined || concern.verdict === 'deny') return concern;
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
    if (!this.isCredential(path)) return undefined;
    const { config, places } = this.services;
    const { unreadable } = configuredPaths(config.current, this.session.workspace, places.home);
    const listed = unreadable.map((named) => realPathOf(named));
    if (!isUnder(path, listed)) return undefined;
    return { verdict: 'deny', reason: `${path} is among the operator's unreadable paths.` };
  }

  /** No card can widen a client's sandbox, but one can widen a command's. */
  private outOfReach(path: string, access: FileAccess): Objection | undefined {
    const given = this.clientAccessTo(path);
    const needed = access === 'edit' ? 'write' : 'read';
    if (given === undefined || given === 'write' || given === needed) return undefined;
    // The client's scratch folder is in its own /tmp.
    const places = {
      home: this.services.places.home,
      workspace: this.session.workspace,
      env: { TMPDIR: '/tmp' },
      isReadOnly: true,
    };
    if (isWithin(path, '/tmp') && isWorkingFile(path, needed, places)) return undefined;
    const grant = JSON.stringify({ file_system: { [needed]: [path] } });
    const reason = `This client is confined, and its own tools cannot ${needed} ${path}. Run a command with Watchdeck's Bash tool instead. If it needs a grant, give it sandbox_permissions "with_additional_permissions" and additional_permissions ${grant}, and the operator is asked.`;
    return { verdict: 'deny', reason };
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
