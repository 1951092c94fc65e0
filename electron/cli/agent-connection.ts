import { Option } from 'commander';
import { AgentClient, type Attachment } from '../gateway/agent-client';
import { type Places, resolvePlaces } from '../supervisor/base/runtime/places';
import { realPathOf } from '../supervisor/engine/sandbox/real-path';
import { currentFolder } from './current-folder';
import { connectOrStart, ensureSupervisorForAgent } from './supervisor-starter';

export interface SessionOption {
  session?: string;
}

export function sessionOption(): Option {
  return new Option('--session <id>', 'the session; by default, one for the current folder');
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
