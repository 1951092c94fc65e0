import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { messageOf, WatchdeckError } from '@shared/errors';
import { MAX_FRAME_BYTES } from '@shared/limits';
import { log } from '../../supervisor/base/runtime/log';
import { Channel } from './channel';

export interface Listener {
  /** Connections that are open stay so. */
  reopenIfDeleted(): void;
  close(): Promise<void>;
}

/** The caller must hold the state folder's lock, which proves that an existing socket is stale. */
export async function listen(path: string, accept: (channel: Channel) => void): Promise<Listener> {
  const channels = new Set<Channel>();
  const admit = (socket: Socket): void => {
    const channel = new Channel(socket, socket, MAX_FRAME_BYTES);
    channels.add(channel);
    channel.closed.on(() => channels.delete(channel));
    accept(channel);
  };
  let server = createServer(admit);
  if (process.platform !== 'win32') rmSync(path, { force: true });
  server.listen(path);
  await once(server, 'listening');
  return {
    reopenIfDeleted(): void {
      if (process.platform === 'win32' || existsSync(path)) return;
      // Closing removes whatever has the path, so it comes first.
      server.close();
      server = createServer(admit).on('error', (error) => log.error(`${path} is shut.`, error));
      server.listen(path);
    },
    async close(): Promise<void> {
      server.close();
      await Promise.all([...channels].map((channel) => channel.drain()));
    },
  };
}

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
