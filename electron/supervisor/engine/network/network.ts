import { PORTS_TOPIC } from '@shared/api/network';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { type Resolver, systemResolver } from '../../base/runtime/addresses';
import type { Ledger } from '../executions/ledger';
import type { LiveExecution } from '../executions/live-execution';
import { isLocalService } from '../permissions/hosts';
import type { Subject } from '../permissions/verdict';
import { BubblewrapSandbox } from '../sandbox/linux/bubblewrap-sandbox';
import type { Environment } from '../sessions/environment';
import { Passage } from './execution-router';
import { type HostCardParts, HostCards } from './host-cards';
import { LoopbackSockets } from './loopback-sockets';
import { type Credentials, proxiedEnvironment, withoutProxies } from './proxy-environment';
import { ProxySecrets } from './proxy-secrets';
import { SessionNetwork } from './session-network';

export interface NetworkParts extends HostCardParts {
  ledger: Ledger;
  resolver?: Resolver;
}

/** Whether it runs on its session's own loopback, and not on the host's network. */
export function isOnLoopback({ sandbox }: Execution): boolean {
  return sandbox.enforcement === 'full' && sandbox.network !== true;
}

/** The ways out of the sessions' loopbacks. Nothing starts for a command that has none. */
export class Network {
  readonly hostCards: HostCards;
  readonly sockets = new LoopbackSockets();
  /** By session. */
  readonly opened = new Map<string, SessionNetwork>();
  private readonly passages = new Map<string, Passage>();
  private readonly secrets: ProxySecrets;

  constructor(private readonly parts: NetworkParts) {
    this.hostCards = new HostCards(parts);
    this.secrets = new ProxySecrets(parts.services.places);
  }

  /** macOS has no private loopback, and its sandbox brings its own proxy. */
  get hasLoopbacks(): boolean {
    const { sandbox } = this.parts;
    return sandbox instanceof BubblewrapSandbox && sandbox.health.available;
  }

  /** Opens what a command is about to need, and gives the environment that leads it there. */
  async prepare(
    live: LiveExecution,
    dialect: Subject['dialect'],
    env: Environment,
  ): Promise<Environment> {
    if (!isOnLoopback(live.record) || !this.hasLoopbacks) return env;
    if (!this.needsProxy(live.record)) return withoutProxies(env);
    const { granted } = await this.admit(live, dialect);
    return proxiedEnvironment(env, this.secrets.credentialsOf(live.record.execution_id), granted);
  }

  /** Opens the same again for the jobs that ran on while no supervisor was there. */
  async resume(jobs: LiveExecution[]): Promise<void> {
    for (const job of jobs.filter(({ record }) => this.needsProxy(record))) {
      await this.admit(job, 'opaque').catch((error: unknown) => {
        const text = `Its hosts could not be opened again after a restart. ${messageOf(error)}`;
        job.amend({ hints: [...job.record.hints, { kind: 'network', text }] });
      });
    }
  }

  async of(sessionId: string): Promise<SessionNetwork> {
    const { sandbox } = this.parts;
    if (!(sandbox instanceof BubblewrapSandbox)) {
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
    for (const passage of this.passages.values()) passage.close();
    for (const network of this.opened.values()) network.close();
    this.sockets.dispose();
  }

  private needsProxy(execution: Execution): boolean {
    const mayLeave = execution.sandbox.network !== false || this.hostCards.mayAskFor(execution);
    return mayLeave && isOnLoopback(execution) && this.hasLoopbacks;
  }

  private async admit(live: LiveExecution, dialect: Subject['dialect']): Promise<Passage> {
    const { execution_id, session_id } = live.record;
    const { sessions, ledger, resolver = systemResolver } = this.parts;
    const { hostCards } = this;
    const passage = new Passage(live, dialect, { sessions, ledger, resolver, hostCards });
    this.passages.set(execution_id, passage);
    void live.finished.then(() => {
      this.passages.delete(execution_id);
      passage.close();
    });

    const network = await this.of(session_id);
    await network.openProxy((credentials) => this.passageOf(session_id, credentials));
    for (const service of passage.granted.filter(isLocalService)) {
      await network.openService(Number(service.split(':')[1]));
      this.announcePorts();
    }
    return passage;
  }

  private passageOf(sessionId: string, credentials: Credentials): Passage | undefined {
    const passage = this.passages.get(credentials.username);
    const isOwn = passage?.live.record.session_id === sessionId;
    return isOwn && this.secrets.areGenuine(credentials) ? passage : undefined;
  }
}
