import type { Authority, SandboxHealth, SandboxReport } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { TAKE_OVER, TERMINAL_ARGUMENT } from '../../../base/process/portable/handover';
import type { Services } from '../../../base/services';
import { PROOF_SESSION, proveBoundary } from '../boundary-proof';
import { CommandCaches } from '../caches/command-caches';
import { RepositoryCaches } from '../caches/repository-caches';
import { directConfinement, directReport, NO_FEATURES } from '../direct';
import { layOut } from '../layout';
import { realPathOf } from '../real-path';
import type { Confinement, Sandbox, SandboxSession } from '../sandbox';
import { confinedEnvironment, makeTempFolder, removeTempFolder } from '../session-folders';
import { denialHints } from './denial-hints';
import { type Profile, writeProfile } from './profile';
import { seatbeltPlan } from './seatbelt-plan';
import { ToolSupport } from './tool-support';

const SHELL = '/bin/sh';

const IDENTITY = {
  backend: 'seatbelt',
  notice:
    'This Seatbelt profile was released without ever having run on a Mac. Watchdeck probes it here at each start, and everyday tools may still fail in it.',
};

/** macOS has no abstract sockets, so none is left open. */
const FEATURES = { ...NO_FEATURES, unix_socket_rules: true, abstract_socket_scope: true };

function fixFor(cause: string): string {
  return cause.includes('sandbox_apply')
    ? 'Start Watchdeck outside any other sandbox: macOS does not nest them.'
    : 'Use the ask mode meanwhile, and send the file from `watchdeck doctor --report` with a bug report.';
}

/** Confines with a profile that `sandbox-exec` applies, written anew for each command. */
export class SeatbeltSandbox implements Sandbox {
  health: SandboxHealth = { ...IDENTITY, available: false, features: NO_FEATURES };
  readonly caches: RepositoryCaches;
  private readonly tools: ToolSupport;
  private proxyPort: number | undefined;

  constructor(
    private readonly services: Services,
    private readonly program = '/usr/bin/sandbox-exec',
  ) {
    this.caches = new RepositoryCaches(services);
    this.tools = new ToolSupport(services);
  }

  async probe(): Promise<SandboxHealth> {
    try {
      const probes = await proveBoundary(this.services.places, async (session, authority, env) =>
        this.confineWith(session, authority, env, undefined),
      );
      this.health = { ...IDENTITY, available: true, features: FEATURES, probes };
    } catch (error) {
      const cause = messageOf(error);
      const problem = { cause, fix: fixFor(cause) };
      this.health = { ...IDENTITY, available: false, features: NO_FEATURES, problem };
    }
    await this.release(PROOF_SESSION);
    return this.health;
  }

  report(authority: Authority): SandboxReport {
    if (authority.confinement !== 'kernel') return directReport(authority);
    const { network, paths } = authority.grants;
    const report = { tier: authority.tier, network, grants: paths };
    const failed = this.health.probes?.filter(({ held }) => !held).map(({ claim }) => claim);
    if (failed?.length === 0) return { ...report, enforcement: 'full' };
    const unproven = failed?.join('; ') ?? 'anything';
    const caveat = `Probes on this Mac could not show: ${unproven}. See "watchdeck doctor".`;
    return { ...report, enforcement: 'partial', caveat };
  }

  useSharedProxy(port: number): void {
    this.proxyPort = port;
  }

  async confine(
    session: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
  ): Promise<Confinement> {
    const { places } = this.services;
    if (authority.confinement !== 'kernel') return directConfinement(places, session, env);
    return this.caches.during(session, async (lease) =>
      this.confineWith(session, authority, env, lease.folders.fallback),
    );
  }

  async release(sessionId: string): Promise<void> {
    this.caches.releaseSession(sessionId);
    await removeTempFolder(this.services.places, sessionId);
  }

  async dispose(): Promise<void> {
    await this.caches.dispose();
  }

  private confineWith(
    { id, workspace, guarded }: SandboxSession,
    authority: Authority,
    env: Record<string, string>,
    caches: string | undefined,
  ): Confinement {
    const { places } = this.services;
    const temp = makeTempFolder(places, id);
    const request = { workspace, guarded, authority, env, temp, caches };
    const layout = layOut(this.services, { ...request, init: SHELL, bwrap: this.program });
    const { paths, watch } = layout;
    const plan = seatbeltPlan(layout, this.tools.folder);
    const { network, paths: grants } = authority.grants;
    const isProxied = env.https_proxy?.endsWith(`@127.0.0.1:${this.proxyPort}`);
    const profile = writeProfile({
      plan,
      paths,
      network,
      temp: realPathOf(temp),
      grantedSockets: grants.filter(({ scope }) => scope === 'socket').map(({ path }) => path),
      proxyPort: isProxied ? this.proxyPort : undefined,
    });
    const withCaches = new CommandCaches(this.services, request).environment(
      confinedEnvironment(env, temp),
      plan,
    );
    return {
      wrapper: { argv: this.commandLine(profile) },
      env: this.tools.environment(withCaches, plan, caches ?? `${temp}/.cache`),
      watch,
      conclude: (execution, outputTail): Hint[] =>
        denialHints(execution, outputTail, { authority, paths, plan, home: places.home }),
    };
  }

  private commandLine({ text, parameters }: Profile): string[] {
    const values = Object.entries(parameters).map(([name, path]) => `${name}=${path}`);
    const definitions = [...values, TERMINAL_ARGUMENT].flatMap((value) => ['-D', value]);
    return [this.program, '-p', text, ...definitions, '--', SHELL, '-c', TAKE_OVER];
  }
}
