import type { Socket } from 'node:net';
import { KIB } from '@shared/limits';
import { builtFile } from '../../../base/runtime/installation';
import type { ProvisionContext } from '../provision';
import { frame, type RelayRequest, relayRequestSchema } from './relay-protocol';

const MAX_REQUEST_BYTES = 16 * KIB;
const FAILURE = 255;

/** A script that stands in for `program` inside the sandbox. Gives its path. */
export function writeRelayScript(program: string, context: ProvisionContext): string {
  const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
  const words = [process.execPath, builtFile('git-relay.cjs'), program].map(quote).join(' ');
  return context.writeFile(
    program,
    `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= exec ${words} "$@"\n`,
  );
}

/** Leaves the socket paused at the first byte of the program's input. */
function readRequestLine(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    let held = Buffer.alloc(0);
    const take = (chunk: Buffer): void => {
      held = Buffer.concat([held, chunk]);
      const end = held.indexOf('\n');
      if (end === -1 && held.length <= MAX_REQUEST_BYTES) return;
      socket.pause().off('data', take);
      socket.unshift(held.subarray(end + 1));
      resolve(held.toString('utf8', 0, Math.max(0, end)));
    };
    socket.on('data', take).once('close', () => reject(new Error('The command hung up.')));
  });
}

/** Serves one call of the script. `answer` gives the exit code, and its error goes to stderr. */
export function relayService(
  subject: string,
  { log }: ProvisionContext,
  answer: (request: RelayRequest, socket: Socket) => Promise<number>,
): (socket: Socket) => void {
  const serve = async (socket: Socket): Promise<number> => {
    try {
      const request = relayRequestSchema.parse(JSON.parse(await readRequestLine(socket)));
      return await answer(request, socket);
    } catch (error) {
      if (socket.destroyed) return FAILURE;
      socket.write(frame('stderr', Buffer.from(`Watchdeck: ${log.failed(subject, error)}\n`)));
      return FAILURE;
    }
  };
  return (socket) => {
    socket.setNoDelay().on('error', () => {});
    void serve(socket).then((code) => {
      socket
        .unpipe()
        .resume()
        .end(frame('exit', Buffer.from(String(code))));
    });
  };
}
