import type { SessionPort } from '@shared/api/network';
import { WatchdeckError } from '@shared/errors';
import type { Executions } from '../executions/executions';
import { listeningPorts } from './listening-ports';
import type { Endpoint } from './loopback-sockets';
import { isOnLoopback } from './loopback-use';
import type { Network } from './network';

/** What the operator sees of the sessions' ports, and does with them. */
export class Ports {
  constructor(
    private readonly network: Network,
    private readonly executions: Executions,
  ) {}

  /** Of one session, or of all. */
  async list(sessionId?: string): Promise<SessionPort[]> {
    const running = this.executions.allLive().map(({ record }) => record.session_id);
    const sessionIds = sessionId
      ? [sessionId]
      : new Set([...running, ...this.network.opened.keys()]);
    const ports: SessionPort[] = [];
    // In turn, as the kernel walks its whole table of connections for each.
    for (const id of sessionIds) ports.push(...(await this.portsOf(id)));
    return ports;
  }

  /** Gives its port on the host. */
  async publish(sessionId: string, port: number): Promise<number> {
    const published = this.network.opened.get(sessionId)?.openings.get(port)?.hostPort;
    if (published !== undefined) return published;
    const server = (await this.serversOf(sessionId)).find((endpoint) => endpoint.port === port);
    if (server === undefined) {
      const message = `No server of session ${sessionId} listens on port ${port}. "watchdeck ports" lists those that do.`;
      throw new WatchdeckError('unknown_port', message);
    }
    const { hostPort } = await (await this.network.of(sessionId)).publish(server);
    this.network.announcePorts();
    return hostPort as number;
  }

  close(sessionId: string, port: number): void {
    const network = this.network.opened.get(sessionId);
    const kind = network?.openings.get(port)?.kind;
    if (kind === undefined || kind === 'proxy') {
      const message = `Port ${port} of session ${sessionId} is neither published nor a service of the host. "watchdeck ports" lists them.`;
      throw new WatchdeckError('unknown_port', message);
    }
    network?.closePort(port);
    this.network.announcePorts();
  }

  private async portsOf(session_id: string): Promise<SessionPort[]> {
    const ports = new Map<number, SessionPort>();
    for (const { port } of await this.serversOf(session_id)) {
      ports.set(port, { session_id, port, kind: 'server', listening: true });
    }
    for (const [port, { kind, hostPort }] of this.network.opened.get(session_id)?.openings ?? []) {
      if (kind === 'service') ports.set(port, { session_id, port, kind, listening: true });
      if (kind !== 'published') continue;
      const listening = ports.has(port);
      ports.set(port, { session_id, port, kind: 'server', listening, host_port: hostPort });
    }
    return [...ports.values()].sort((first, second) => first.port - second.port);
  }

  /** The listeners of the session's commands, without Watchdeck's own. */
  private async serversOf(sessionId: string): Promise<Endpoint[]> {
    const mayServe = this.executions
      .allLive(sessionId)
      .some((live) => live.record.started_at !== undefined && isOnLoopback(live));
    if (!mayServe || !this.network.hasLoopbacks) return [];
    const { loopback, openings } = await this.network.of(sessionId);
    return (await listeningPorts(loopback)).filter(
      ({ port }) => (openings.get(port)?.kind ?? 'published') === 'published',
    );
  }
}
