import { setMaxListeners } from 'node:events';
import type { Agent } from 'node:http';
import type { Socket } from 'node:net';
import { messageOf } from '@shared/errors';
import type { Resolver } from '../../base/runtime/addresses';
import type { Environment } from '../sessions/environment';
import { connectTo } from './connection';
import type { ContactLog } from './contact-log';
import type { Destination } from './destination';
import { DialingAgent } from './dialing-agent';
import type { Attempt, Route } from './proxy';
import { plainUrlOf, upstreamFor } from './upstream';
import { UpstreamLink } from './upstream-link';

const MAX_CAUSE_CHARS = 200;

interface Way {
  dial(): Promise<Socket>;
  /** Set where `dial` leads to a proxy that takes the plain request itself. */
  upstream?: string;
}

/** Makes one execution's outward connections, which no other command inherits. */
export class Dialer {
  private readonly lifetime = new AbortController();
  private readonly agents = new Map<string, Agent>();
  private readonly link: UpstreamLink;

  constructor(
    private readonly env: Environment,
    resolver: Resolver,
    private readonly log: ContactLog,
  ) {
    setMaxListeners(0, this.lifetime.signal);
    this.link = new UpstreamLink(env, resolver, this.lifetime.signal);
  }

  /** `addresses` are the checked ones. Behind a proxy, this machine often finds none. */
  async routeTo(attempt: Attempt, addresses: string[]): Promise<Route> {
    const { destination, isTunnel } = attempt;
    try {
      const { dial, upstream } = this.wayTo(attempt, addresses);
      if (isTunnel) return { via: 'tunnel', socket: await dial() };
      return { via: 'request', agent: this.agentFor(destination, addresses, dial), upstream };
    } catch (error) {
      return { via: 'nowhere', status: 502, reason: this.report(destination, error) };
    }
  }

  /** A bare connection, for an interceptor. It rejects with the whole reason. */
  async connect(attempt: Attempt, addresses: string[]): Promise<Socket> {
    try {
      return await this.wayTo({ ...attempt, isTunnel: true }, addresses).dial();
    } catch (error) {
      throw new Error(this.report(attempt.destination, error));
    }
  }

  close(): void {
    this.lifetime.abort();
  }

  private wayTo({ destination, isTunnel }: Attempt, addresses: string[]): Way {
    const upstream = upstreamFor(this.env, destination, isTunnel);
    if (upstream === undefined) {
      if (addresses.length === 0) throw new Error(`${destination.host} has no address`);
      const options = { signal: this.lifetime.signal, readsInBulk: !isTunnel };
      return { dial: () => connectTo({ ...destination, addresses }, options) };
    }
    const blame = (error: unknown): never => {
      throw new Error(`the operator's own proxy (${upstream.variable}): ${messageOf(error)}`);
    };
    if (isTunnel || upstream.protocol.startsWith('socks')) {
      return { dial: () => this.link.tunnel(upstream, destination).catch(blame) };
    }
    return { dial: () => this.link.connect(upstream).catch(blame), upstream: plainUrlOf(upstream) };
  }

  private agentFor(destination: Destination, addresses: string[], dial: Way['dial']): Agent {
    const key = [destination.text, ...addresses.toSorted()].join(' ');
    const reportingDial = (): Promise<Socket> =>
      dial().catch((error: unknown) => {
        this.report(destination, error);
        throw error;
      });
    const agent = this.agents.get(key) ?? new DialingAgent(reportingDial);
    this.agents.set(key, agent);
    return agent;
  }

  /** Clients show little of a proxy's answer, so the cause also goes into a hint. */
  private report({ text }: Destination, error: unknown): string {
    const cause = messageOf(error).trim().slice(0, MAX_CAUSE_CHARS);
    const reason = `${text} is granted, but a connection to it failed: ${cause}.`;
    if (!this.lifetime.signal.aborted) this.log.failed(text, reason);
    return reason;
  }
}
