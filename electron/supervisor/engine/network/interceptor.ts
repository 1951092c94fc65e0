import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Destination } from './destination';

/** The way onward from an interceptor. */
export interface Onward {
  destination: Destination;
  /** The command may reach this destination anyway, by a network grant. */
  isGranted: boolean;
  /** A connection to it, through the user's own proxy where there is one. */
  dial(): Promise<Socket>;
}

/** Stands between one command and some destinations, in place of a plain tunnel. */
export interface Interceptor {
  /** What it takes, spelled as in a network grant. The command needs no grant for these. */
  readonly hosts: readonly string[];
  takeTunnel(socket: Socket, onward: Onward): void;
  /** A plain HTTP request, with the whole URL as its target. */
  takeRequest(request: IncomingMessage, response: ServerResponse, onward: Onward): void;
}
