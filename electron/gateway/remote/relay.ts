import type { Readable, Writable } from 'node:stream';
import { connectSocket } from '../rpc/sockets';
import { GREETING } from './greeting';

/** The remote end of a carrier: joins two streams to the operator socket until one side ends. */
export async function relay(socketPath: string, input: Readable, output: Writable): Promise<void> {
  const socket = await connectSocket(socketPath);
  output.write(GREETING);
  input.pipe(socket).pipe(output, { end: false });
  await new Promise((resolve) => {
    socket.once('close', resolve);
    for (const stream of [socket, input, output]) stream.on('error', resolve);
  });
  socket.destroy();
  input.destroy();
}
