import type { Config } from '../../../base/config/schema';
import { isBroadFolder } from '../broad-folders';
import type { Layout } from '../layout';
import { accessTo, type Mount } from '../mount-plan';
import { entryAt, isWithin, type PathResolver } from '../real-path';
import type { CacheLocations } from './cache-locations';
import { FURTHER_FOLDERS } from './known-caches';

export interface ViewRequest {
  layout: Layout;
  locations: CacheLocations;
  settings: Config['caches'];
  home: string;
  workspace: string;
  /** The real folders of PATH. */
  programFolders: string[];
  resolver: PathResolver;
}

function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter(
    (path) => !paths.some((other) => other !== path && isWithin(path, other)),
  );
}

function namedFolders({ locations, settings }: ViewRequest): string[] {
  // A command can write a project's settings, so they choose nothing that gets mounted.
  const known = locations
    .allWithStores()
    .filter(({ chosenBy }) => chosenBy !== 'project')
    .flatMap(({ cache, folder }) => cache.parts?.map((part) => `${folder}/${part}`) ?? folder);
  return [...known, ...[...FURTHER_FOLDERS, ...settings.folders].map((n) => locations.expand(n))];
}

/** What must be the host's own, so that no command can change it for the next. */
function unchangeablePaths(request: ViewRequest): string[] {
  const { layout, locations, settings, resolver, programFolders } = request;
  const { sealed, neverWritable, readOnly } = layout.paths;
  const excepted = settings.except.map((name) => resolver.resolve(locations.expand(name)).path);
  return [...sealed, ...neverWritable, ...readOnly, ...programFolders, ...excepted];
}

/** The real folders that this command should see through an overlay. */
export function foldersToView(request: ViewRequest): string[] {
  const { layout, resolver, home, workspace } = request;
  const existing = namedFolders(request)
    .map((name) => resolver.resolve(name))
    .filter(
      ({ kind, links }) => kind === 'folder' && !links.some((l) => isWithin(l.path, workspace)),
    )
    .map(({ path }) => path);
  if (existing.length === 0) return [];
  const off = [workspace, ...unchangeablePaths(request)];
  // A folder that is hidden stays so, and one that a grant makes writable is the real one.
  const readable = existing.filter(
    (path) => accessTo(layout.plan, path) === 'read' && !off.some((other) => isWithin(path, other)),
  );
  // Over a broad folder, a write to the user's settings would seem to succeed.
  return outermost(readable.filter((path) => !isBroadFolder(path, home)));
}

/** Adds the mounted views to the plan, and says where inside them the host's files must stay. */
export function planViews(
  request: ViewRequest,
  views: string[],
  kind: 'read' | 'write',
): { plan: Mount[]; keptReal: string[] } {
  const { plan } = request.layout;
  const isInView = (path: string): boolean => views.some((view) => isWithin(path, view));
  const opened = plan.filter((mount) => mount.kind === 'read' || mount.kind === 'write');
  const keptReal = outermost(
    [...opened.map(({ path }) => path), ...unchangeablePaths(request)].filter(
      (path) => isInView(path) && entryAt(path) !== undefined,
    ),
  );
  const readOnly = keptReal
    .filter((path) => accessTo(plan, path) === 'read' && !plan.some((m) => m.path === path))
    .map(
      (path): Mount => ({ kind: 'read', path, isFolder: entryAt(path)?.isDirectory() === true }),
    );
  const viewMounts = views.map((path): Mount => ({ kind, path, isFolder: true }));
  const ordered = [...plan];
  for (const mount of [...viewMounts, ...readOnly]) {
    const firstInside = ordered.findIndex(
      ({ path }) => path !== mount.path && isWithin(path, mount.path),
    );
    ordered.splice(firstInside === -1 ? ordered.length : firstInside, 0, mount);
  }
  return { plan: ordered, keptReal };
}
