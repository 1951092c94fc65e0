import { existsSync } from 'node:fs';
import { Channel } from '../../gateway/rpc/channel';
import { MAX_ANSWER_BYTES } from '../../gateway/rpc/protocol';
import { connectSocket } from '../../gateway/rpc/sockets';
import type { Places } from '../../supervisor/base/runtime/places';

/** Only a confined client's sandbox has this socket. Its launch, outside, listens on it. */
export const LAUNCH_SOCKET = 'launch';

/** What a confined client cannot find out or do by itself. */
export type LaunchQuestion = 'isSupervisorRunning' | 'ensureSupervisor';

export function isInConfinedClient(places: Places): boolean {
  return process.platform === 'linux' && existsSync(places.socket(LAUNCH_SOCKET));
}

export async function askLaunch(places: Places, question: LaunchQuestion): Promise<unknown> {
  const socket = await connectSocket(places.socket(LAUNCH_SOCKET));
  const channel = new Channel(socket, socket, MAX_ANSWER_BYTES);
  return channel.request(question, {}).finally(() => channel.close());
}
