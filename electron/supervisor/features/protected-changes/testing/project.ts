import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { Rig } from '../../../../tools/testing/rig';
import { tempFolderOf } from '../../../engine/sandbox/session-folders';
import { waitFor } from '../../../testing/wait-for';

export const MCP = '{"mcpServers":{"a":{"command":"./server"}}}';
export const HOOKS = '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"./x"}]}]}}';

/** A real supervisor with one session, and a user who works in its workspace. */
export async function openProject(config?: string) {
  const rig = await Rig.start({ config });
  const { workspace, env } = rig.scratch;
  const host = (script: string, cwd = workspace) =>
    execFileSync('bash', ['-ec', script], { cwd, env, stdio: 'pipe' }).toString();
  writeFileSync(
    join(rig.scratch.home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@localhost\n[protocol "file"]\nallow = always\n',
  );
  const changes = () =>
    rig.supervisor.approvals.items
      .list()
      .filter((item) => item.kind === 'protected_change')
      .sort((one, other) => (one.path < other.path ? -1 : 1));

  let started = 0;
  /** Starts a confined command that writes nothing in the workspace. Gives the way to end it. */
  async function startWaiting() {
    const marker = join(tempFolderOf(rig.places, rig.sessionId as string), `wait${++started}`);
    const result = rig.bash(`touch ${marker}; until test -e ${marker}.end; do sleep 0.02; done`);
    await waitFor(() => existsSync(marker));
    return async () => {
      writeFileSync(`${marker}.end`, '');
      expect(await result).toMatchObject({ exit_code: 0 });
    };
  }

  return {
    rig,
    workspace,
    host,
    changes,
    startWaiting,
    summary: () =>
      changes().map(
        ({ path, set_aside }) => `${set_aside ? 'aside' : 'asks'} ${relative(workspace, path)}`,
      ),
    answer: (verb: 'approve' | 'deny' | 'dismiss', id = changes()[0]?.id as string) =>
      rig.supervisor.approvals.items.respond(id, { verb }),
    async meanwhile(script: string) {
      const end = await startWaiting();
      host(script);
      await end();
    },
  };
}
