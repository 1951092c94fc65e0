import { once } from 'node:events';
import { createConnection, isIP, type LookupFunction, type Socket } from 'node:net';
import { MIB } from '@shared/limits';

/** Node's own 250 ms gives up on every address of a distant host but the last. */
const TIME_FOR_EACH_ADDRESS_MS = 2000;

/** One serves every connection, as the HTTP parser copies what it keeps before the next read. */
const bulkBuffer = Buffer.allocUnsafeSlow(MIB);

export interface Target {
  host: string;
  port: number;
  addresses: string[];
}

export interface ConnectionOptions {
  /** Destroys the connection, at any point of its life. */
  signal: AbortSignal;
  /**
   * Only for the HTTP parser to read. Node's own pieces of 64 KiB, each newly allocated, cost most
   * of a download's time.
   */
  readsInBulk?: boolean;
}

/** Answers with the addresses that were checked, so that no second lookup can give others. */
function pinnedLookup(addresses: string[]): LookupFunction {
  const entries = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_name, _options, callback) => process.nextTick(callback, null, entries);
}

/** Connects to the first of the target's addresses that answers. */
export async function connectTo(
  { host, port, addresses }: Target,
  { signal, readsInBulk }: ConnectionOptions,
): Promise<Socket> {
  const callback = (length: number): boolean => {
    socket.emit('data', bulkBuffer.subarray(0, length));
    return !socket.isPaused();
  };
  const options = {
    host,
    port,
    signal,
    noDelay: true,
    lookup: pinnedLookup(addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: TIME_FOR_EACH_ADDRESS_MS,
    onread: readsInBulk ? { buffer: bulkBuffer, callback } : undefined,
  };
  // Whoever uses it learns of a later failure by its closing.
  const socket: Socket = createConnection(options).on('error', () => {});
  await once(socket, 'connect').catch((error: unknown) => {
    throw error instanceof AggregateError ? error.errors[0] : error;
  });
  return socket;
}

/** Carries bytes both ways, until either side has closed. */
export function joinSockets(near: Socket, far: Socket): void {
  for (const [from, to] of [[near, far] as const, [far, near] as const]) {
    // A client may finish sending and still wait for its answer.
    from.allowHalfOpen = true;
    from.setNoDelay();
    from.pipe(to);
    if (from.destroyed) to.destroySoon();
    else from.once('close', () => to.destroySoon());
  }
}
