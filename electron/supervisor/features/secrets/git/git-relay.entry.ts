// Runs inside the sandbox, as git's `ssh` or its signing program. It decides nothing.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { messageOf } from '@shared/errors';
import {
  CHANNELS,
  FRAME_HEADER_BYTES,
  RELAY_DESTINATIONS,
  type RelayService,
} from './relay-protocol';

const FAILURE = 255;

async function connect(service: RelayService): Promise<Socket> {
  const { hostname, port, username, password } = new URL(process.env.https_proxy ?? '');
  const headers = { 'proxy-authorization': `Basic ${btoa(`${username}:${password}`)}` };
  const path = RELAY_DESTINATIONS[service];
  const asking = request({ hostname, port, method: 'CONNECT', path, headers });
  const [{ statusCode }, socket] = await once(asking.end(), 'connect');
  if (statusCode !== 200) throw new Error(`its proxy answered ${statusCode}`);
  return socket;
}

/** Gives the exit code. */
async function relay(
  service: RelayService,
  args: string[],
  input: Readable,
  onOutput: (bytes: Buffer) => Promise<unknown>,
): Promise<number> {
  const socket = await connect(service);
  socket.write(`${JSON.stringify({ args, protocol: process.env.GIT_PROTOCOL })}\n`);
  input.pipe(socket);
  let held = Buffer.alloc(0);
  for await (const chunk of socket) {
    held = Buffer.concat([held, chunk]);
    while (held.length >= FRAME_HEADER_BYTES) {
      const end = FRAME_HEADER_BYTES + held.readUInt32BE(1);
      if (held.length < end) break;
      const bytes = held.subarray(FRAME_HEADER_BYTES, end);
      if (held[0] === CHANNELS.exit) return Number(bytes.toString());
      await (held[0] === CHANNELS.stdout ? onOutput(bytes) : write(process.stderr, bytes));
      held = held.subarray(end);
    }
  }
  throw new Error('the connection closed early');
}

function write(stream: NodeJS.WriteStream, bytes: Buffer): Promise<unknown> {
  return new Promise((resolve) => stream.write(bytes, resolve));
}

/** `ssh-keygen -Y sign` reads the file that it is given last, and writes the signature beside it. */
async function signFile(args: string[]): Promise<number> {
  const file = args.at(-1) ?? '';
  const parts: Buffer[] = [];
  const code = await relay('sign', ['ssh'], createReadStream(file), async (bytes) =>
    parts.push(bytes),
  );
  if (code === 0) writeFileSync(`${file}.sig`, Buffer.concat(parts));
  return code;
}

async function main([program = '', ...args]: string[]): Promise<number> {
  const toStdout = (bytes: Buffer): Promise<unknown> => write(process.stdout, bytes);
  if (program === 'ssh') return relay('ssh', args, process.stdin, toStdout);
  if (program === 'gpg' && args.includes('-bsau'))
    return relay('sign', ['openpgp'], process.stdin, toStdout);
  if (program === 'ssh-keygen' && args[1] === 'sign') return signFile(args);
  // Verifying needs no secret, so the real program does it in here.
  return spawnSync(program, args, { stdio: 'inherit' }).status ?? FAILURE;
}

main(process.argv.slice(2)).then(process.exit, (error: unknown) => {
  console.error(`Watchdeck's helper for git could not reach Watchdeck: ${messageOf(error)}.`);
  process.exit(FAILURE);
});
