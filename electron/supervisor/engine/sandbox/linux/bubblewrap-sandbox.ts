import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import type { Hint } from '@shared/execution';
import { InitProcess } from '../../../base/process/init-process';
import type { Launcher, LoopbackAddress, Wrapper } from '../../../base/process/launch-spec';
import { builtFile } from '../../../base/runtime/installation';
import type { Services } from '../../../base/services';
import { CommandCaches } from '../caches/command-caches';
import type { CacheLease } from '../caches/repository-caches';
import { RepositoryCaches } from '../caches/repository-caches';
import { SettingsFiles } from '../caches/settings-files';
import { directConfinement, directReport } from '../direct';
import { confinedHints } from '../hints/hints';
import { type Layout, type LayoutRequest, layOut } from '../layout';
import type { Mount } from '../mount-plan';
import { realPathOf } from '../real-path';
import type {
  Confinement,
  Sandbox,
  SandboxSession,
  ThrowawayBoundary,
  ThrowawayRequest,
} from '../sandbox';
import { confinedEnvironment, makeTempFolder, removeTempFolder } from '../session-folders';
import { type Bubblewrap, bwrapArguments } from './bwrap-arguments';
import { Loopback } from './loopback';
import { type Probe, probeBubblewrap, unavailable } from './probe';
import { SessionLoopbacks } from './session-loopbacks';
import { socketAccessOf, socketWalls } from './socket-walls';
import { Spares } from './spares';
import { TempMountPoints, tempMountPointsOf } from './temp-mount-points';
import { HOLDER_MOUNTS, makeThrowawayTemp, withOverlays } from './throwaway';

const ABSTRACT_SOCKET_CAVEAT =
  "With the host's network, the command can also reach abstract Unix sockets, such as the X11 display's. Walling those off takes Landlock on Linux 6.12 or later.";

/** No grant outlasts its command, and no mount point stays behind in the temp folder. */
function canWaitAsSpare({ grants }: Authority, plan: Mount[]): boolean {
  const hasGrants = grants.network === true || grants.paths.length > 0;
  return !hasGrants && tempMountPointsOf(plan).length === 0;
}

export class BubblewrapSandbox implements Sandbox {
  readonly caches: RepositoryCaches;
  private readonly settingsFiles: SettingsFiles;
  private probed: Probe = unavailable(undefined);
  private readonly init = realPathOf(builtFile('init'));
  private readonly loopbacks: SessionLoopbacks;
  private readonly mountPoints = new TempMountPoints();
  private readonly spares: Spares;

  constructor(private readonly services: Services) {
    this.loopbacks = new SessionLoopbacks(services.places);
    this.spares = new Spares(services.clock);
    this.caches = new RepositoryCaches(services);
    this.settingsFiles = new SettingsFiles(services.places.home);
  }

  get health(): SandboxHealth {
    const { health } = this.probed;
    if (this.services.config.current.landlock) return health;
    const withoutLandlock = { unix_socket_rules: false, abstract_socket_scope: false };
    return { ...health, features: { ...health.features, ...withoutLandlock } };
  }

  async probe(): Promise<SandboxHealth> {
    this.probed = await probeBubblewrap();
    return this.health;
  }

  report(authority: Authority): SandboxReport {
    if (authority.confinement !== 'kernel') return directReport(authority);
    const { network, paths, secrets } = authority.grants;
    const report = { tier: authority.tier, network, grants: paths, ...(secrets && { secrets }) };
    return network === true && !this.health.features.abstract_socket_scope
      ? { ...report, enforcement: 'partial', caveat: ABSTRACT_SOCKET_CAVEAT }
      : { ...report, enforcement: 'full' };
  }

  readonly launch: Launcher = (spec, listener) =>
    new InitProcess(spec, listener, this.spares.takeFor(spec));

  loopbackOf(sessionId: string): Promise<LoopbackAddress> {
    return this.loopbacks.addressOf(sessionId, this.bwrap.path);
  }

  async confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement> {
    const { places } = this.services;
    if (authority.confinement !== 'kernel') return directConfinement(places, session, env);

    const loopback = await this.loopbackOf(session.id);
    return this.caches.during(session, (lease) =>
      this.confineWith(session, { authority, env }, loopback, lease),
    );
  }

  private async confineWith(
    session: SandboxSession,
    { authority, env }: Pick<LayoutRequest, 'authority' | 'env'>,
    loopback: LoopbackAddress,
    lease: CacheLease,
  ): Promise<Confinement> {
    const { places } = this.services;
    const { workspace, guarded } = session;
    const folders = { temp: makeTempFolder(places, session.id), caches: lease.folders.fallback };
    const request = { workspace, guarded, authority, env, ...folders };
    const boundary = await this.boundaryOf(request, loopback, lease);
    const { wrapper, plan, paths, watch } = boundary;
    const releaseMountPoints = this.mountPoints.acquire(plan);
    return {
      wrapper,
      env: boundary.env,
      watch,
      conclude: (execution, outputTail): Hint[] => {
        releaseMountPoints();
        if (canWaitAsSpare(authority, plan)) this.spares.prepare(session.id, { wrapper, plan });
        const loginFiles = this.settingsFiles.withLoginsFor(execution.command);
        const limits = { authority, paths, plan, loginFiles, home: places.home };
        return confinedHints(execution, outputTail, limits);
      },
    };
  }

  async throwawayBoundary({ spaceMb, ...request }: ThrowawayRequest): Promise<ThrowawayBoundary> {
    const temp = makeThrowawayTemp(this.services.places);
    const holder = await Loopback.create(this.bwrap.path, { mounts: HOLDER_MOUNTS });
    try {
      const boundary = await this.boundaryOf(
        { ...request, temp, caches: undefined },
        holder.address,
      );
      return withOverlays(boundary, { holder, temp, spaceMb });
    } catch (error) {
      holder.close();
      throw error;
    }
  }

  async release(sessionId: string): Promise<void> {
    this.spares.discard(sessionId);
    this.caches.releaseSession(sessionId);
    await this.loopbacks.release(sessionId);
    await removeTempFolder(this.services.places, sessionId);
  }

  async dispose(): Promise<void> {
    this.spares.dispose();
    await Promise.all([this.loopbacks.dispose(), this.caches.dispose()]);
  }

  private get bwrap(): Bubblewrap {
    const { bwrap, health } = this.probed;
    if (!bwrap) throw new Error(`Confinement is unavailable. ${health.problem?.cause}`);
    return bwrap;
  }

  private async boundaryOf(
    request: Omit<LayoutRequest, 'init' | 'bwrap'>,
    loopback: LoopbackAddress,
    lease?: CacheLease,
  ): Promise<Layout & { wrapper: Wrapper; env: Record<string, string> }> {
    const { config } = this.services;
    const { bwrap, init } = this;
    const { authority, env, temp } = request;
    const caches = new CommandCaches(this.services, request);
    const programs = { init, bwrap: bwrap.path, programFolders: caches.programsToShow };
    const layout = layOut(this.services, { ...request, ...programs });
    const { plan, views } = await caches.withViews(layout, lease, bwrap.path);
    const { unreadable } = layout.configured;
    const replacements = this.settingsFiles.replacements(unreadable, env, caches.resolver);
    const covers = this.coversFolder();
    const mounts = bwrapArguments({ bwrap, plan, init, covers, replacements });
    const access = socketAccessOf(authority.grants, realPathOf(temp));
    const sockets = socketWalls(this.health.features, plan, access);
    const wrapper: Wrapper = {
      ...mounts,
      ...sockets,
      masks: { ...mounts.masks, hidden: [...mounts.masks.hidden, ...sockets.masks] },
      loopback,
      views,
      hostNetwork: authority.grants.network === true,
      maxProcesses: config.current.limits.processes,
      maxMemoryMb: config.current.limits.memory_mb,
    };
    const commandEnv = caches.environment(confinedEnvironment(env, temp), plan);
    return { ...layout, plan, wrapper, env: commandEnv };
  }

  private coversFolder(): string {
    const path = join(this.services.places.cache, 'covers');
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }
}
