import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { messageOf, WatchdeckError } from '@shared/errors';

/** Rejects with the code `not_running` where no supervisor listens. */
export async function connectSocket(path: string): Promise<Socket> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ECONNRESET') {
      const message = 'Watchdeck is not running. Start it with "watchdeck" or "watchdeck serve".';
      throw new WatchdeckError('not_running', message);
    }
    const message = `Watchdeck's socket cannot be reached (${messageOf(error)}). A confined command cannot use Watchdeck itself.`;
    throw new WatchdeckError('unreachable', message);
  }
}

export function isNotRunning(error: unknown): boolean {
  return error instanceof WatchdeckError && error.code === 'not_running';
}
