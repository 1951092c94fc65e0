import { PORTS_TOPIC } from '@shared/api/network';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Hint } from '@shared/execution';
import type { LaunchSpec } from '../../base/process/launch-spec';
import { type Resolver, systemResolver } from '../../base/runtime/addresses';
import type { LiveExecution } from '../executions/live-execution';
import type { ExecutionStep } from '../executions/steps';
import type { PreparedStep } from '../launch/launch';
import { isLocalService } from '../permissions/hosts';
import type { Subject } from '../permissions/verdict';
import { ExecutionRouter } from './execution-router';
import { type HostCardParts, HostCards } from './host-cards';
import { openHostProxy } from './host-proxy';
import type { Interceptor } from './interceptor';
import { type Endpoint, LoopbackSockets } from './loopback-sockets';
import { isOnLoopback } from './loopback-use';
import {
  type Credentials,
  PROXY_ENDPOINT,
  proxiedEnvironment,
  withoutProxies,
} from './proxy-environment';
import { ProxySecrets } from './proxy-secrets';
import { SessionNetwork } from './session-network';
import { SharedProxy } from './shared-proxy';

export interface NetworkParts extends HostCardParts {
  resolver?: Resolver;
}

/** The ways out of the sessions' loopbacks. Nothing starts for a command that has none. */
export class Network implements ExecutionStep {
  readonly hostCards: HostCards;
  readonly sockets = new LoopbackSockets();
  /** By session. */
  readonly opened = new Map<string, SessionNetwork>();
  /** By execution. An earlier step of its launch sets one, and removes it. */
  readonly interceptors = new Map<string, Interceptor>();
  private readonly routers = new Map<string, ExecutionRouter>();
  private readonly hostProxies = new Set<() => Promise<void>>();
  private readonly secrets: ProxySecrets;
  private readonly sharedProxy: SharedProxy;

  constructor(private readonly parts: NetworkParts) {
    this.hostCards = new HostCards(parts);
    this.secrets = new ProxySecrets(parts.services.places);
    this.sharedProxy = new SharedProxy(parts.services.places, (given) => this.routerOf(given));
  }

  /** macOS has none, and its sessions share one proxy on the machine's own. */
  get hasLoopbacks(): boolean {
    const { sandbox } = this.parts;
    return sandbox.loopbackOf !== undefined && sandbox.health.available;
  }

  get hasProxy(): boolean {
    return this.parts.sandbox.health.available;
  }

  /** Opens what a command is about to need, and gives the environment that leads it there. */
  async prepare(
    live: LiveExecution,
    { env }: LaunchSpec,
    dialect: Subject['dialect'],
  ): Promise<PreparedStep> {
    const intercepted = this.interceptors.get(live.record.execution_id)?.hosts;
    if (intercepted && !isOnLoopback(live)) return this.admitOnHost(live, env, intercepted);
    if (!isOnLoopback(live) || !this.hasProxy) return {};
    if (!this.needsProxy(live)) return { changes: { env: withoutProxies(env) } };
    const { router, endpoint, finish } = await this.admit(live, dialect);
    const credentials = this.secrets.credentialsOf(live.record.execution_id);
    const proxied = proxiedEnvironment(env, credentials, router.granted, { intercepted, endpoint });
    return { changes: { env: proxied }, finish };
  }

  async rejoin(job: LiveExecution): Promise<PreparedStep> {
    if (!this.needsProxy(job)) return {};
    const cutOff = (cause: string): PreparedStep => {
      const text = `Its hosts could not be opened again after a restart. ${cause}`;
      job.amend({ hints: [...job.record.hints, { kind: 'network', text }] });
      return {};
    };
    const step = await this.admit(job, 'opaque').catch((error) => cutOff(messageOf(error)));
    if (this.sharedProxy.isMoved) cutOff("Another program has taken the proxy's port.");
    return step;
  }

  async of(sessionId: string): Promise<SessionNetwork> {
    const { sandbox } = this.parts;
    if (sandbox.loopbackOf === undefined) {
      throw new WatchdeckError('unsupported', 'Only on Linux has a session its own loopback.');
    }
    const loopback = await sandbox.loopbackOf(sessionId);
    let network = this.opened.get(sessionId);
    if (network?.loopback.lease !== loopback.lease) {
      network?.close();
      network = new SessionNetwork(loopback, this.sockets);
      this.opened.set(sessionId, network);
    }
    return network;
  }

  /** Shuts every opening of a closed session, after its last execution. */
  release(sessionId: string): void {
    this.opened.get(sessionId)?.close();
    if (this.opened.delete(sessionId)) this.announcePorts();
  }

  announcePorts(): void {
    this.parts.services.bus.publish({ type: 'changed', topic: PORTS_TOPIC });
  }

  dispose(): void {
    for (const router of this.routers.values()) router.close();
    for (const network of this.opened.values()) network.close();
    for (const close of this.hostProxies) void close();
    this.sharedProxy.close();
    this.sockets.dispose();
  }

  private needsProxy(live: LiveExecution): boolean {
    const mayLeave =
      live.authority.grants.network !== false ||
      this.interceptors.has(live.record.execution_id) ||
      this.hostCards.mayAskFor(live);
    return mayLeave && isOnLoopback(live) && this.hasProxy;
  }

  private async admit(
    live: LiveExecution,
    dialect: Subject['dialect'],
  ): Promise<PreparedStep & { router: ExecutionRouter; endpoint: Endpoint }> {
    const { execution_id } = live.record;
    const router = this.createRouter(live, dialect);
    const endpoint = await (this.hasLoopbacks ? this.openLoopback(router) : this.openShared());
    this.routers.set(execution_id, router);
    const finish = async (): Promise<Hint[]> => {
      this.routers.delete(execution_id);
      router.close();
      return [];
    };
    return { router, endpoint, finish };
  }

  private async openLoopback(router: ExecutionRouter): Promise<Endpoint> {
    const { session_id } = router.live.record;
    const network = await this.of(session_id);
    await network.openProxy((credentials) => this.routerFor(session_id, credentials));
    for (const service of router.granted.filter(isLocalService)) {
      await network.openService(Number(service.split(':')[1]));
      this.announcePorts();
    }
    return PROXY_ENDPOINT;
  }

  private async openShared(): Promise<Endpoint> {
    const endpoint = await this.sharedProxy.open();
    this.parts.sandbox.useSharedProxy?.(endpoint.port);
    return endpoint;
  }

  private routerOf(credentials: Credentials): ExecutionRouter | undefined {
    const router = this.routers.get(credentials.username);
    return router && this.secrets.areGenuine(credentials) ? router : undefined;
  }

  /** The command has the whole network, and comes to the proxy only for its interceptor. */
  private async admitOnHost(
    live: LiveExecution,
    env: LaunchSpec['env'],
    intercepted: readonly string[],
  ): Promise<PreparedStep> {
    const own = this.secrets.credentialsOf(live.record.execution_id);
    const router = this.createRouter(live, 'opaque');
    const { endpoint, close } = await openHostProxy((given) =>
      given.username === own.username && this.secrets.areGenuine(given) ? router : undefined,
    );
    this.hostProxies.add(close);
    const finish = async (): Promise<Hint[]> => {
      this.hostProxies.delete(close);
      router.close();
      await close();
      return [];
    };
    return {
      changes: { env: proxiedEnvironment(env, own, [], { intercepted, endpoint }) },
      finish,
    };
  }

  private createRouter(live: LiveExecution, dialect: Subject['dialect']): ExecutionRouter {
    const { sessions, resolver = systemResolver } = this.parts;
    const interceptor = this.interceptors.get(live.record.execution_id);
    const { hostCards } = this;
    return new ExecutionRouter(live, dialect, { sessions, resolver, hostCards, interceptor });
  }

  private routerFor(sessionId: string, credentials: Credentials): ExecutionRouter | undefined {
    const router = this.routerOf(credentials);
    return router?.live.record.session_id === sessionId ? router : undefined;
  }
}
