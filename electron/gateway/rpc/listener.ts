import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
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
