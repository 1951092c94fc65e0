import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Authority } from '@shared/boundary';
import type { CacheViews } from '../../../base/process/launch-spec';
import type { Services } from '../../../base/services';
import type { Layout } from '../layout';
import { accessTo, type Mount } from '../mount-plan';
import { isWithin, PathResolver } from '../real-path';
import { type CacheLocation, CacheLocations } from './cache-locations';
import { cacheVariables } from './cache-variables';
import { ProgramFolders } from './program-folders';
import type { CacheLease } from './repository-caches';
import { changesFolderOf } from './view-holder';
import { foldersToView, planViews } from './view-plan';

export interface CachesRequest {
  workspace: string;
  env: Record<string, string>;
  temp: string;
  authority: Authority;
  /** Absent in a rehearsal, whose caches go into the temp folder. */
  caches: string | undefined;
}

/** Works out one command's caches and PATH. */
export class CommandCaches {
  readonly resolver = new PathResolver();
  private readonly locations: CacheLocations;
  private readonly programs: ProgramFolders;
  private readonly isReadOnly: boolean;
  private viewed: CacheViews['mounts'] = [];

  constructor(
    private readonly services: Pick<Services, 'places' | 'config'>,
    private readonly request: CachesRequest,
  ) {
    this.locations = new CacheLocations(services.places.home, request.workspace, request.env);
    this.programs = new ProgramFolders(request.env, this.resolver);
    this.isReadOnly = request.authority.tier === 'read-only';
  }

  /** The folders of PATH that the sandbox would hide along with the host's sockets. */
  get programsToShow(): string[] {
    return this.programs.inReplacedFolders([this.request.workspace, this.services.places.cache]);
  }

  /** The plan with the repository's views in it. It starts nothing where the user has no caches. */
  async withViews(
    layout: Layout,
    lease: CacheLease | undefined,
    bwrap: string,
  ): Promise<{ plan: Mount[]; views?: CacheViews }> {
    const { places, config } = this.services;
    if (!lease || !config.current.caches.overlays) return { plan: layout.plan };
    const request = {
      layout,
      locations: this.locations,
      resolver: this.resolver,
      settings: config.current.caches,
      home: places.home,
      workspace: this.resolver.resolve(this.request.workspace).path,
      programFolders: this.programs.existing,
    };
    const folders = foldersToView(request);
    if (folders.length === 0) return { plan: layout.plan };
    const views = await lease.views(folders, bwrap);
    this.viewed = views.mounts;
    const paths = views.mounts.map(({ path }) => path);
    const { plan, keptReal } = planViews(request, paths, this.isReadOnly ? 'read' : 'write');
    return { plan, views: { ...views, keptReal } };
  }

  /** `env`, with a variable for each cache that `plan` leaves unwritable. */
  environment(env: Record<string, string>, plan: Mount[]): Record<string, string> {
    const { caches, temp } = this.request;
    const variables = cacheVariables(this.locations, {
      root: caches === undefined || this.isReadOnly ? `${temp}/.cache` : caches,
      isWritable: (folder) => accessTo(plan, this.resolver.resolve(folder).path) === 'write',
      readOnlyFolderOf: (location) => this.installedFolderOf(location),
    });
    const viewed = this.viewed.map(({ path }) => path);
    return { ...variables, ...env, ...this.programs.variable(plan, viewed) };
  }

  /** Where the read-only tier finds what the user or the repository's other commands installed. */
  private installedFolderOf({ cache, folder }: CacheLocation): string | undefined {
    const { authority, caches } = this.request;
    // A command with the network may download, which takes a folder that it can write.
    if (!this.isReadOnly || !cache.worksReadOnly || authority.grants.network !== false) {
      return undefined;
    }
    const { path, kind } = this.resolver.resolve(folder);
    const view = this.viewed.find((mount) => isWithin(path, mount.path));
    if (view) {
      const added = join(changesFolderOf(view.source), relative(view.path, path));
      return kind === 'folder' || existsSync(added) ? folder : undefined;
    }
    if (caches && existsSync(join(caches, cache.name))) return join(caches, cache.name);
    return kind === 'folder' ? folder : undefined;
  }
}
