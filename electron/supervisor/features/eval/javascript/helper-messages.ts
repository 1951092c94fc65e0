import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** From the supervisor to a live helper. */
export type ToHelper =
  | { type: 'evaluate'; expression: string; marker: string }
  | { type: 'answer'; id: number; value?: unknown; error?: string };

/** The helper's only message: a call of the `app` object. */
export interface AppCall {
  id: number;
  method: string;
  argument?: unknown;
}

export function send(socket: Socket, message: ToHelper | AppCall): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Each message is one line of JSON. */
export function onLines(socket: Socket, listener: (line: string) => void): void {
  // A broken socket means that the other side has ended, which is noticed elsewhere.
  createInterface({ input: socket })
    .on('line', listener)
    .on('error', () => {});
}
