import { isIP, type Socket } from 'node:net';
import type { DecisionDraft } from '@shared/approval';
import { messageOf } from '@shared/errors';
import { isPrivateAddress, LOCALHOST_ADDRESSES, type Resolver } from '../../base/runtime/addresses';
import type { LiveExecution } from '../executions/live-execution';
import { mergeGrants } from '../permissions/grant-sets';
import { hostIncludes } from '../permissions/hosts';
import type { Subject } from '../permissions/verdict';
import type { Sessions } from '../sessions/sessions';
import { ContactLog, type Refusal } from './contact-log';
import { type Destination, destinationOf } from './destination';
import { Dialer } from './dialer';
import type { HostCards } from './host-cards';
import type { Interceptor } from './interceptor';
import { isOnLoopback } from './loopback-use';
import type { Attempt, Route, Router } from './proxy';

export const MAX_CARDS_PER_COMMAND = 8;

export interface RouterParts {
  sessions: Sessions;
  hostCards: HostCards;
  resolver: Resolver;
  interceptor?: Interceptor;
}

const ENDED: Refusal = { reason: 'The command has ended.', needs: [] };

function refusalBy({ by, reason, note }: DecisionDraft, { text }: Destination): Refusal {
  const why = note ? `${reason} The operator's note: "${note}"` : reason;
  return {
    reason: `${text} was refused. ${why}`,
    needs: by === 'operator' || by === 'reviewer' ? [] : [text],
  };
}

/** One execution's way through the proxy. What it may reach is what its authority says. */
export class ExecutionRouter implements Router {
  /** By destination. An answer stands for the rest of the run. */
  private readonly answers = new Map<string, Promise<Refusal | undefined>>();
  private readonly closing = new AbortController();
  private readonly sockets = new Set<Socket>();
  private readonly log: ContactLog;
  private readonly dialer: Dialer;

  constructor(
    readonly live: LiveExecution,
    private readonly dialect: Subject['dialect'],
    private readonly parts: RouterParts,
  ) {
    this.log = new ContactLog(live);
    const env = parts.sessions.environment(live.record.session_id);
    this.dialer = new Dialer(env, parts.resolver, this.log);
  }

  get granted(): string[] {
    const { network } = this.live.authority.grants;
    return Array.isArray(network) ? network : [];
  }

  async route(attempt: Attempt): Promise<Route> {
    const { destination, socket } = attempt;
    this.track(socket);
    const { interceptor } = this.parts;
    if (interceptor?.hosts.some((host) => hostIncludes(host, destination.text))) {
      const dial = (): Promise<Socket> => this.dialForInterceptor(attempt);
      const onward = { destination, isGranted: this.isGranted(destination), dial };
      return { via: 'interceptor', interceptor, onward };
    }
    const refusal = this.isGranted(destination) ? undefined : await this.askFor(destination);
    if (refusal === ENDED) return { via: 'nowhere', status: 403, reason: refusal.reason };
    if (refusal) return this.refuse(destination, refusal);

    // Only now, as the query for a name would itself carry data out.
    const found = await this.addressesOf(destination).catch((): string[] => []);
    const addresses = found.filter((address) => this.mayGoTo(address, destination));
    if (found[0] !== undefined && addresses.length === 0) {
      return this.refuse(destination, privateAddressRefusal(destination, found[0]));
    }
    this.log.allowed(destination.text);
    return this.dialer.routeTo(attempt, addresses);
  }

  close(): void {
    this.closing.abort();
    for (const socket of this.sockets) socket.destroy();
    this.dialer.close();
  }

  /** A company's own server often has a private address, and the card named this very host. */
  private async dialForInterceptor(attempt: Attempt): Promise<Socket> {
    const addresses = await this.addressesOf(attempt.destination).catch((): string[] => []);
    this.log.allowed(attempt.destination.text);
    return this.dialer.connect(attempt, addresses);
  }

  private track(socket: Socket): void {
    if (this.sockets.has(socket)) return;
    this.sockets.add(socket);
    socket.once('close', () => this.sockets.delete(socket));
  }

  private isGranted({ text }: Destination): boolean {
    return !isOnLoopback(this.live) || this.granted.some((grant) => hostIncludes(grant, text));
  }

  private async addressesOf({ host }: Destination): Promise<string[]> {
    if (host === 'localhost') return LOCALHOST_ADDRESSES;
    return isIP(host) ? [host] : this.parts.resolver(host);
  }

  private mayGoTo(address: string, { host, port }: Destination): boolean {
    if (host === 'localhost') return true;
    const itself = destinationOf(address, port);
    return itself !== undefined && (!isPrivateAddress(address) || this.isGranted(itself));
  }

  private refuse({ text }: Destination, refusal: Refusal): Route {
    this.log.refused(text, refusal);
    return { via: 'nowhere', status: 403, reason: refusal.reason };
  }

  private async askFor(destination: Destination): Promise<Refusal | undefined> {
    const { host, text } = destination;
    const earlier = this.answers.get(text);
    if (earlier) return earlier;
    if (this.closing.signal.aborted) return ENDED;
    const reason = `This command has no grant for ${text}.`;
    // A service of the host opens for the whole session, which is more than such a card gives.
    if (host === 'localhost' || !this.parts.hostCards.mayAskFor(this.live)) {
      return { reason, needs: [text] };
    }
    if (this.answers.size >= MAX_CARDS_PER_COMMAND) {
      const limit = `It has raised ${MAX_CARDS_PER_COMMAND} cards, which is the limit.`;
      return { reason: `${reason} ${limit}`, needs: [text] };
    }
    const answer = this.log.awaiting(text, this.raiseCard(destination), this.closing.signal);
    this.answers.set(text, answer);
    return answer;
  }

  private async raiseCard(destination: Destination): Promise<Refusal | undefined> {
    const { live, dialect } = this;
    const { signal } = this.closing;
    try {
      const answer = await this.parts.hostCards.ask({ live, dialect, destination }, signal);
      if (answer.action === 'deny') return refusalBy(answer.decision, destination);
      const grants = mergeGrants(live.authority.grants, answer.authority.grants);
      live.authorize({ ...live.authority, grants });
      return undefined;
    } catch (error) {
      if (signal.aborted) return ENDED;
      // Nothing opens on a decision or a grant that could not be written down.
      const { text } = destination;
      return { reason: `${text} stays closed. ${messageOf(error)}.`, needs: [text] };
    }
  }
}

function privateAddressRefusal({ host, port, text }: Destination, address: string): Refusal {
  return {
    reason: `${host} resolves to ${address}, which is not a public address and so needs a grant of its own.`,
    needs: [text, destinationOf(address, port)?.text ?? address],
  };
}
