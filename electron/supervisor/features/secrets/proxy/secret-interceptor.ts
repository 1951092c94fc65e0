import { once } from 'node:events';
import { type Agent, createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { connect, type SecureContext, TLSSocket } from 'node:tls';
import { messageOf } from '@shared/errors';
import { DialingAgent } from '../../../engine/network/dialing-agent';
import type { Interceptor, Onward } from '../../../engine/network/interceptor';
import { contextTrusting } from '../../../engine/network/trusted-authorities';
import { hostIncludes } from '../../../engine/permissions/hosts';
import { Refusal, type UseLog } from '../use-log';
import { answerItself, exchange, outgoingOf } from './exchange';
import type { Injection, OutgoingRequest } from './injection';

const TLS_HANDSHAKE_BYTE = 0x16;

type Scheme = 'http' | 'https';

export interface InterceptorParts {
  injections: readonly Injection[];
  /** Destinations that are no servers: Watchdeck answers there itself. */
  services: ReadonlyMap<string, (socket: Socket) => void>;
  serverContext(host: string): Promise<SecureContext>;
  /** The certificate authorities by which the real servers are verified. */
  trusted: readonly string[];
  log: UseLog;
}

/** Ends one command's TLS to the hosts of its secrets, and adds each where its grant says. */
export class SecretInterceptor implements Interceptor {
  private readonly contexts = new Map<string, Promise<SecureContext>>();
  private readonly agents = new Map<string, Agent>();

  constructor(private readonly parts: InterceptorParts) {}

  get hosts(): string[] {
    const { injections, services } = this.parts;
    return [...injections.flatMap(({ hosts }) => hosts), ...services.keys()];
  }

  takeTunnel(socket: Socket, onward: Onward): void {
    const service = this.parts.services.get(onward.destination.text);
    if (service) service(socket);
    else this.serveTunnel(socket, onward).catch(() => socket.destroy());
  }

  takeRequest(request: IncomingMessage, response: ServerResponse, onward: Onward): void {
    void this.handle(request, response, onward, 'http');
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }

  /** Some clients tunnel plain HTTP too, so the first byte decides. */
  private async serveTunnel(socket: Socket, onward: Onward): Promise<void> {
    socket.setNoDelay();
    const [first] = (await once(
      socket.once('data', () => socket.pause()),
      'data',
    )) as [Buffer];
    socket.unshift(first);
    const scheme = first[0] === TLS_HANDSHAKE_BYTE ? 'https' : 'http';
    const server = createServer({ requestTimeout: 0 }, (request, response) => {
      void this.handle(request, response, onward, scheme);
    });
    if (scheme === 'http') {
      server.emit('connection', socket);
      socket.resume();
      return;
    }
    const { host } = onward.destination;
    const context = this.contexts.get(host) ?? this.parts.serverContext(host);
    this.contexts.set(host, context);
    const options = { isServer: true, secureContext: await context, ALPNProtocols: ['http/1.1'] };
    server.emit('connection', new TLSSocket(socket, options));
  }

  private async handle(
    request: IncomingMessage,
    response: ServerResponse,
    onward: Onward,
    scheme: Scheme,
  ): Promise<void> {
    const { log } = this.parts;
    let what = `A request to ${onward.destination.text}`;
    try {
      const outgoing = outgoingOf(request, onward.destination, scheme);
      what = `${outgoing.method} ${outgoing.url.origin}${outgoing.url.pathname}`;
      const secrets: string[] = [];
      for (const injection of this.injectionsFor(outgoing, onward)) {
        const added = await injection.apply(outgoing);
        if (added.length > 0) log.used(`Used ${injection.label} for ${what}.`);
        secrets.push(...added);
      }
      if (request.socket.destroyed) return;
      await exchange({
        request,
        response,
        outgoing,
        secrets,
        agent: this.agentFor(onward, scheme),
      });
    } catch (error) {
      if (request.socket.destroyed) return;
      const reason = log.failed(what, error);
      answerItself(response, error instanceof Refusal ? 403 : 502, reason);
    }
  }

  /** What no secret's grant covers goes on only by a network grant, and with no secret. */
  private injectionsFor(
    outgoing: OutgoingRequest,
    { destination, isGranted }: Onward,
  ): Injection[] {
    const { injections } = this.parts;
    const covering = injections.filter((injection) => injection.covers(outgoing));
    if (covering.length > 0 || isGranted) return covering;
    const limits = injections
      .filter(({ hosts }) => hosts.some((host) => hostIncludes(host, destination.text)))
      .map(({ label, limit }) => `The grant of ${label} ${limit}.`);
    throw new Refusal([...new Set(limits)].join(' '));
  }

  private agentFor(onward: Onward, scheme: Scheme): Agent {
    const key = `${scheme} ${onward.destination.text}`;
    const dial = (): Promise<Socket> => (scheme === 'https' ? this.dialTls(onward) : onward.dial());
    const agent = this.agents.get(key) ?? new DialingAgent(dial);
    this.agents.set(key, agent);
    return agent;
  }

  /** No request is written before the server has proved who it is. */
  private async dialTls({ destination: { host }, dial }: Onward): Promise<Socket> {
    const secure = connect({
      socket: await dial(),
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: contextTrusting(this.parts.trusted),
      rejectUnauthorized: true,
    });
    secure.on('error', () => {});
    await once(secure, 'secureConnect').catch((error: unknown) => {
      throw new Error(
        `The certificate of ${host} could not be verified (${messageOf(error).trim()}), so nothing was sent.`,
      );
    });
    return secure;
  }
}
