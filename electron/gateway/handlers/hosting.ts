import type { hostingApi } from '@shared/api/hosting';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function hostingHandlers({ hosted, worktrees }: OperatorFace): Handlers<typeof hostingApi> {
  const done = async (work: unknown): Promise<null> => {
    await work;
    return null;
  };
  return {
    'agents.clients': () => hosted.installedClients(),
    'agents.start': (request) => hosted.start(request),
    'agents.resume': ({ session_id }) => done(hosted.resume(session_id)),
    'agents.stop': ({ session_id }) => done(hosted.get(session_id).stop()),
    'agents.prompt': ({ session_id, text }) => done(hosted.get(session_id).reply(text)),
    'agents.dropReplies': ({ session_id }) =>
      done(hosted.get(session_id).update({ waiting_replies: [] })),
    'agents.type': ({ session_id, chars }) => done(hosted.terminalOf(session_id).type(chars)),
    'agents.resize': ({ session_id, columns, rows }) =>
      done(hosted.terminalOf(session_id).resize(columns, rows)),
    'agents.read': ({ session_id, cursor }, signal) =>
      hosted.terminalOf(session_id).read(cursor, signal),
    'worktrees.list': () => worktrees.list(),
    'worktrees.inspect': ({ path }) => worktrees.inspect(path),
    'worktrees.remove': async ({ path, digest }) => ({
      undo_id: await worktrees.remove(path, digest),
    }),
  };
}
