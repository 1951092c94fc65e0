import { dirname } from 'node:path';
import type { PathGrant } from '@shared/boundary';
import type { Session } from '@shared/session';
import { expandHome } from '../../supervisor/base/config/fields';
import type { Config } from '../../supervisor/base/config/schema';
import { searchPath } from '../../supervisor/base/runtime/find-program';
import { installationRoot } from '../../supervisor/base/runtime/installation';
import type { Places } from '../../supervisor/base/runtime/places';
import { type Layout, layOut } from '../../supervisor/engine/sandbox/layout';
import type { Mount } from '../../supervisor/engine/sandbox/mount-plan';
import { entryAt, isWithin, realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { makeTempFolder } from '../../supervisor/engine/sandbox/session-folders';
import type { Bind, ClientState } from './client-state';

/** A mount of the plan, which may show something other than the host's own file. */
export type ClientMount = Mount & { source?: string };

export interface ClientLayoutRequest {
  places: Places;
  config: Config;
  session: Session;
  env: Record<string, string>;
  state: ClientState;
  /** The launch's folder, and the files in it that tie the client to Watchdeck. */
  launch: { folder: string; files: string[] };
  /** Stands in for /tmp. The session's would put the client's files within its commands' reach. */
  temp: string;
  /** Stands in for the folder of Watchdeck's sockets. */
  sockets: string;
  programs: { client: string; init: string; bwrap: string };
}

export interface ClientLayout extends Layout {
  plan: ClientMount[];
  /** The sockets among the paths that the user has named. */
  namedSockets: string[];
}

/** A path that is missing is left out, since the list is for every client on every day. */
function namedGrants({ config, places }: ClientLayoutRequest): PathGrant[] {
  return (['read', 'write'] as const).flatMap((access) =>
    config.client_paths[access].flatMap((requested): PathGrant[] => {
      const path = realPathOf(expandHome(requested, places.home));
      const entry = entryAt(path);
      if (entry === undefined) return [];
      const fileScope = entry.isSocket() ? 'socket' : 'file';
      return [{ access, path, requested, scope: entry.isDirectory() ? 'tree' : fileScope }];
    }),
  );
}

/** A program may be installed under /tmp, which the sandbox replaces. A script needs its packages. */
function programFolders({ programs, env }: ClientLayoutRequest): string[] {
  const client = realPathOf(programs.client);
  const packages = /^.*?\/node_modules(?=\/)/.exec(client)?.[0] ?? dirname(client);
  return [installationRoot, packages, ...searchPath(env)]
    .filter((folder) => folder.startsWith('/'))
    .map(realPathOf)
    .filter((folder) => folder !== '/tmp' && isWithin(folder, '/tmp'));
}

function withBinds(plan: Mount[], binds: Bind[]): ClientMount[] {
  const bound = binds.map(({ path, source, isWritable }): ClientMount => {
    const isFolder = entryAt(source)?.isDirectory() === true;
    return { kind: isWritable ? 'write' : 'read', path, source, isFolder };
  });
  const kept = plan.filter((mount) => !bound.some(({ path }) => path === mount.path));
  // A folder's path is shorter than any path inside it, so it is mounted first.
  return [...kept, ...bound].sort((one, other) => one.path.length - other.path.length);
}

/** A command's filesystem, with the client's own state and the paths that the user has named. */
export function layOutClient(request: ClientLayoutRequest): ClientLayout {
  const { places, config, session, state, launch, programs } = request;
  const grants = namedGrants(request);
  const layout = layOut(
    { places, config: { current: config } },
    {
      workspace: session.workspace,
      authority: {
        tier: session.tier,
        confinement: 'kernel',
        grants: { network: true, paths: grants },
        bypass: false,
      },
      env: request.env,
      temp: request.temp,
      caches: undefined,
      programFolders: programFolders(request),
      init: programs.init,
      bwrap: programs.bwrap,
      further: [
        { effect: 'open-for-reading', path: launch.folder },
        { effect: 'open-for-writing', path: makeTempFolder(places, session.id) },
        ...state.rules,
        ...launch.files.map((path) => ({ effect: 'make-read-only' as const, path })),
      ],
    },
  );
  const sockets = { path: realPathOf(places.runtime), source: request.sockets, isWritable: false };
  return {
    ...layout,
    plan: withBinds(layout.plan, [...state.binds, sockets]),
    namedSockets: grants.filter(({ scope }) => scope === 'socket').map(({ path }) => path),
  };
}
