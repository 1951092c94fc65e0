import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { TAKE_OVER } from '../../../base/process/portable/handover';
import type { Services } from '../../../base/services';
import { CommandCaches } from '../caches/command-caches';
import type { CacheLease } from '../caches/repository-caches';
import { RepositoryCaches } from '../caches/repository-caches';
import { directConfinement, directReport, NO_FEATURES } from '../direct';
import { confinedHints } from '../hints/hints';
import { layOut } from '../layout';
import { realPathOf } from '../real-path';
import type { Confinement, Sandbox, SandboxSession } from '../sandbox';
import { confinedEnvironment, makeTempFolder, removeTempFolder } from '../session-folders';
import { toFileRules } from './file-rules';
import { Helper } from './helper';
import type { WrapRequest } from './helper-protocol';

const BACKEND = 'seatbelt';
const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

function pick(
  env: Record<string, string>,
  keep: (name: string) => boolean,
): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));
}

/**
 * Confines through `@anthropic-ai/sandbox-runtime`. A workspace's commands share one helper, which
 * has no proxy. A command with network gets a helper and a proxy of its own, because the library's
 * host lists are no boundary between the commands of one helper.
 */
export class SeatbeltSandbox implements Sandbox {
  health: SandboxHealth = { available: false, backend: BACKEND, features: NO_FEATURES };
  readonly caches: RepositoryCaches;
  private readonly workspaceHelpers = new Map<string, Helper>();
  private readonly networkHelpers = new Set<Helper>();
  private readonly workspaceOfSession = new Map<string, string>();

  constructor(private readonly services: Services) {
    this.caches = new RepositoryCaches(services);
  }

  async probe(): Promise<SandboxHealth> {
    const { places } = this.services;
    const helper = new Helper(makeTempFolder(places, 'probe'), { HOME: places.home });
    const files = { allowWrite: [], denyWrite: [], denyRead: [], allowRead: [] };
    try {
      const line = await helper.wrap({ command: 'true', files, sockets: [], network: false });
      await promisify(execFile)('/bin/sh', ['-c', line], { env: { PATH: '/usr/bin:/bin' } });
      const features = { ...NO_FEATURES, unix_socket_rules: true, abstract_socket_scope: true };
      this.health = { available: true, backend: BACKEND, features };
    } catch (error) {
      const problem = {
        cause: (error as { stderr?: string }).stderr?.trim() || messageOf(error),
        fix: 'Start Watchdeck outside any other sandbox: macOS does not nest them.',
      };
      this.health = { available: false, backend: BACKEND, features: NO_FEATURES, problem };
    } finally {
      await helper.end();
    }
    return this.health;
  }

  report(authority: Authority): SandboxReport {
    if (authority.confinement !== 'kernel') return directReport(authority);
    const { network, paths } = authority.grants;
    return { tier: authority.tier, enforcement: 'full', network, grants: paths };
  }

  async confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement> {
    const { places } = this.services;
    if (authority.confinement !== 'kernel') return directConfinement(places, session, env);
    return this.caches.during(session, authority.tier, (lease) =>
      this.confineWith(session, authority, env, lease),
    );
  }

  private async confineWith(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
    lease: CacheLease | undefined,
  ): Promise<Confinement> {
    const { places } = this.services;
    const { workspace } = session;
    const { network, paths: grants } = authority.grants;
    const folders = { temp: makeTempFolder(places, session.id), caches: lease?.folders.fallback };
    const programs = { init: '/bin/sh', bwrap: SANDBOX_EXEC };
    const request = {
      workspace,
      guarded: session.guarded,
      authority,
      env,
      ...folders,
      ...programs,
    };
    const layout = layOut(this.services, request);
    const { plan, paths } = layout;
    const links = layout.watch.names.filter(({ link_target }) => link_target !== undefined);
    const sockets = grants.filter(({ scope }) => scope === 'socket').map(({ path }) => path);
    const { line, done } = await this.wrap(session, env, {
      command: TAKE_OVER,
      files: toFileRules(layout),
      sockets: [realPathOf(folders.temp), ...sockets],
      network,
    });
    // The library points the command at its own proxy, which then uses the user's.
    const commandEnv = pick(env, (name) => !PROXY_VARIABLE.test(name));
    return {
      wrapper: { argv: ['/bin/sh', '-c', `exec ${line}`] },
      env: new CommandCaches(this.services, request).environment(
        confinedEnvironment(commandEnv, folders.temp),
        plan,
      ),
      watch: { ...layout.watch, names: links },
      conclude: (execution, outputTail): Hint[] => {
        done();
        return confinedHints(execution, outputTail, { authority, paths, plan, home: places.home });
      },
    };
  }

  async release(sessionId: string): Promise<void> {
    const workspace = this.workspaceOfSession.get(sessionId);
    this.workspaceOfSession.delete(sessionId);
    if (workspace && ![...this.workspaceOfSession.values()].includes(workspace)) {
      const helper = this.workspaceHelpers.get(workspace);
      this.workspaceHelpers.delete(workspace);
      await helper?.end();
    }
    await removeTempFolder(this.services.places, sessionId);
  }

  async dispose(): Promise<void> {
    const helpers = [...this.workspaceHelpers.values(), ...this.networkHelpers];
    await Promise.all(helpers.map((helper) => helper.end()));
  }

  private async wrap(
    session: SandboxSession,
    env: Record<string, string>,
    request: WrapRequest,
  ): Promise<{ line: string; done(): void }> {
    if (request.network === false) {
      const shared = this.sharedHelper(session);
      return { line: await shared.wrap(request), done: () => shared.commandEnded() };
    }
    const upstream = pick(env, (name) => PROXY_VARIABLE.test(name));
    const own = new Helper(session.workspace, { ...upstream, HOME: this.services.places.home });
    this.networkHelpers.add(own);
    const done = (): void => void own.end().then(() => this.networkHelpers.delete(own));
    try {
      return { line: await own.wrap(request), done };
    } catch (error) {
      done();
      throw error;
    }
  }

  private sharedHelper({ id, workspace }: SandboxSession): Helper {
    this.workspaceOfSession.set(id, workspace);
    let helper = this.workspaceHelpers.get(workspace);
    if (!helper?.alive) {
      helper = new Helper(workspace, { HOME: this.services.places.home });
      this.workspaceHelpers.set(workspace, helper);
    }
    return helper;
  }
}
