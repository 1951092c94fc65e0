import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import type { ConfinedLaunch } from '@shared/api/confined-client';
import { WatchdeckError } from '@shared/errors';
import { MAX_FRAME_BYTES } from '@shared/limits';
import { Channel, disconnected } from '../../gateway/rpc/channel';
import { listen } from '../../gateway/rpc/listener';
import { connectSocket } from '../../gateway/rpc/sockets';
import type { Places } from '../../supervisor/base/runtime/places';
import { relayFolder } from '../clients/launch-folders';
import { ensureSupervisorForAgent, isSupervisorRunning } from '../supervisor-starter';
import { LAUNCH_SOCKET, type LaunchQuestion } from './launch-socket';

export interface Relay {
  /** Holds its sockets. The sandbox shows it in place of the supervisor's folder. */
  folder: string;
  close(): Promise<void>;
}

function firstLine(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = '';
    const read = (bytes: Buffer): void => {
      text += bytes.toString();
      if (!text.includes('\n')) return;
      socket.off('data', read).pause();
      resolve(text);
    };
    socket.on('data', read).on('close', () => reject(disconnected()));
  });
}

/** No byte of the client's is passed on before the supervisor knows whose connection it is. */
async function connectConfined(places: Places, launch: ConfinedLaunch): Promise<Socket> {
  const socket = (await connectSocket(places.agentSocket)).on('error', () => {});
  const request = { jsonrpc: '2.0', id: 0, method: 'agent.confine', params: launch };
  socket.write(`${JSON.stringify(request)}\n`);
  const { error } = JSON.parse(await firstLine(socket)) as { error?: { message: string } };
  if (error === undefined) return socket;
  socket.destroy();
  throw new WatchdeckError('cannot_confine', error.message);
}

async function relay(client: Socket, places: Places, launch: ConfinedLaunch): Promise<void> {
  try {
    const supervisor = await connectConfined(places, launch);
    pipeline(client, supervisor, client, () => supervisor.destroy());
  } catch (error) {
    // The client's first request gets the error that connecting would have given it.
    new Channel(client, client, MAX_FRAME_BYTES).serve(() => Promise.reject(error));
  }
}

async function answer(question: LaunchQuestion, places: Places): Promise<boolean> {
  if (question === 'ensureSupervisor') await ensureSupervisorForAgent(places);
  return isSupervisorRunning(places);
}

/** A confined client's only way to the supervisor. It stays in place through a restart of that. */
export async function openRelay(places: Places, launch: ConfinedLaunch): Promise<Relay> {
  const folder = relayFolder(places, launch.launch);
  const beside = (socket: string): string => join(folder, basename(socket));
  mkdirSync(folder, { mode: 0o700 });
  const questions = await listen(beside(places.socket(LAUNCH_SOCKET)), (channel) =>
    channel.serve((question) => answer(question as LaunchQuestion, places)),
  );
  const clients = new Set<Socket>();
  const server = createServer((client) => {
    clients.add(client);
    client.on('error', () => {}).on('close', () => clients.delete(client));
    void relay(client, places, launch);
  });
  await once(server.listen(beside(places.agentSocket)), 'listening');
  return {
    folder,
    async close(): Promise<void> {
      server.close();
      for (const client of clients) client.destroy();
      await questions.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
