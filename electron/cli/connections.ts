import type { OperatorLink } from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { Option } from 'commander';
import { AgentClient, type Attachment } from '../gateway/agent-client';
import { connectOperator } from '../gateway/operator-client';
import { isNotRunning } from '../gateway/rpc/sockets';
import { type Places, resolvePlaces } from '../supervisor/base/runtime/places';
import { realPathOf } from '../supervisor/engine/sandbox/real-path';
import { isInConfinedClient } from './confinement/launch-socket';
import { currentFolder } from './current-folder';
import { ensureSupervisor, ensureSupervisorForAgent } from './supervisor-starter';

export interface SessionOption {
  session?: string;
}

export function sessionOption(): Option {
  return new Option('--session <id>', 'the session; by default, one for the current folder');
}

async function connectOrStart<Connection>(
  connect: () => Promise<Connection>,
  start: () => Promise<void>,
): Promise<Connection> {
  try {
    return await connect();
  } catch (error) {
    if (!isNotRunning(error)) throw error;
  }
  await start();
  return connect();
}

/** Does `work` as the operator, starting a supervisor where none runs. */
export async function asOperator<Result>(
  work: (link: OperatorLink) => Promise<Result>,
): Promise<Result> {
  const places = resolvePlaces();
  if (isInConfinedClient(places)) {
    throw new WatchdeckError(
      'unreachable',
      "A confined client cannot use the operator's commands.",
    );
  }
  const link = await connectOrStart(
    () => connectOperator(places),
    () => ensureSupervisor(places),
  );
  try {
    return await work(link);
  } finally {
    link.close();
  }
}

export function attachAgent(places: Places, attachment: Attachment): Promise<AgentClient> {
  return connectOrStart(
    () => AgentClient.attach(places, attachment),
    () => ensureSupervisorForAgent(places),
  );
}

/** Does `work` as an agent. A folder's own session takes this terminal's environment. */
export async function asAgent<Result>(
  options: SessionOption,
  work: (client: AgentClient) => Promise<Result>,
): Promise<Result> {
  const workspace = realPathOf(currentFolder());
  const client = await attachAgent(resolvePlaces(), {
    session_id: options.session,
    workspace,
    resume_key: `folder:${workspace}`,
    environment: process.env as Record<string, string>,
  });
  try {
    return await work(client);
  } finally {
    client.channel.close();
  }
}
