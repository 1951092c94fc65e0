import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { AGENT_CLIENT_SETTINGS } from '../../engine/sandbox/built-in-protections';
import { searchFolders } from '../../engine/sandbox/folder-search';
import { isHookName } from '../../engine/sandbox/git-powers';
import { isWithin } from '../../engine/sandbox/real-path';
import { labelOf, type WatchedName, type WatchPlan } from '../../engine/sandbox/watch-plan';

/** The search for projects inside a writable folder runs at each launch, so it stays small. */
const PROJECT_SEARCH = { depth: 4, folders: 300 };
const PROJECT_MARKERS = ['.git', ...AGENT_CLIENT_SETTINGS];
/** A client keeps whole checkouts and packages among its settings. */
const NOT_SETTINGS = ['worktrees', 'node_modules'];

/** What is expected at a path, which decides how its content is judged. */
export type Role =
  | NonNullable<WatchedName['reason']>
  | 'client'
  /** A git folder, or the file that points to one. */
  | 'git-folder'
  /** Holds git folders at any depth, as `modules` and `worktrees` do. */
  | 'git-folders'
  | 'git-config'
  | 'commondir'
  | 'head'
  | 'hook'
  /** Something that git's configuration names: a hooks folder, a script or an included file. */
  | 'git-named';

export interface Place {
  path: string;
  role: Role;
  /** Its path from its project's folder, such as `.claude/settings.json`. */
  name: string;
}

const GIT_ROLES = new Map<string, Role>([
  ['config', 'git-config'],
  ['config.worktree', 'git-config'],
  ['commondir', 'commondir'],
  ['hooks', 'git-named'],
  ['modules', 'git-folders'],
  ['worktrees', 'git-folders'],
]);

function roleOf(name: string): Role {
  if (AGENT_CLIENT_SETTINGS.includes(name)) return 'client';
  if (name === '.git') return 'git-folder';
  if (name === 'HEAD') return 'head';
  return GIT_ROLES.get(name) ?? (isHookName(name) ? 'hook' : 'git-named');
}

export function placeNamed(path: string, name = basename(path)): Place {
  return { path, name, role: roleOf(name) };
}

export function placeOf(watched: WatchedName): Place {
  const place = placeNamed(watched.path, labelOf(watched));
  return { ...place, role: watched.reason ?? place.role };
}

function innerRole(
  { role, name: outer }: Place,
  name: string,
  siblings: string[],
): Role | undefined {
  if (role === 'client') {
    return NOT_SETTINGS.includes(name) && !outer.includes('/') ? undefined : 'client';
  }
  if (role === 'git-named') return isHookName(name) ? 'hook' : undefined;
  if (role === 'git-folder') return GIT_ROLES.get(name);
  if (role !== 'git-folders') return undefined;
  return siblings.includes('HEAD') ? GIT_ROLES.get(name) : 'git-folders';
}

/** What matters inside a folder. Throws where the folder cannot be listed. */
export function placesInside(place: Place): Place[] {
  const names = readdirSync(place.path);
  return names.flatMap((name) => {
    const role = innerRole(place, name, names);
    return role ? { path: join(place.path, name), role, name: `${place.name}/${name}` } : [];
  });
}

export function isClosed({ closed }: WatchPlan, path: string): boolean {
  return closed.some((folder) => isWithin(path, folder));
}

/** The repositories and client settings in the writable folders, which no mount protects. */
export function projectPlaces(plan: WatchPlan): Place[] {
  const enters = (path: string, name: string): boolean =>
    !name.startsWith('.') && !isClosed(plan, path);
  return plan.folders
    .flatMap((folder) => searchFolders(folder, { ...PROJECT_SEARCH, enters }).listings)
    .flatMap(({ path, names }) =>
      PROJECT_MARKERS.filter((name) => names.has(name)).map((name) => placeNamed(join(path, name))),
    );
}
