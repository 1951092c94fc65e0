import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import type { ApprovalScope, Card } from '@shared/approval';
import { expect, onTestFinished } from 'vitest';
import { Rig } from '../../../../tools/testing/rig';
import { createScratch, type Scratch } from '../../../testing/scratch';

/** A repository with a bare remote beside it. Fixed dates give both worlds the same commits. */
const START = `git config --global user.name Test; git config --global user.email test@localhost
  git config --global init.defaultBranch main; git config --global protocol.file.allow always
  git init -q; echo 1 >a; git add a; git commit -qm first
  git init -q --bare ../remote.git; git -C ../remote.git config http.receivepack true
  git remote add origin ../remote.git; git push -qu origin main`;
const DATES = { GIT_AUTHOR_DATE: '1700000000 +0000', GIT_COMMITTER_DATE: '1700000000 +0000' };

/** All that git knows of a repository, less the ids of commits, which depend on the time. */
const STATE = `git config --local --list; git status --porcelain --branch; git worktree list | awk '{print $1, $3}'
  git for-each-ref --format='%(refname) %(subject) %(tree)'; git submodule status
  find "$(git rev-parse --git-path hooks)" -type f ! -name '*.sample' -printf '%P %m\\n' -exec cat {} ';' | sort`;

export async function onHost(scratch: Scratch, script: string): Promise<string> {
  const options = { cwd: scratch.workspace, env: { ...scratch.env, ...DATES } };
  return (await promisify(execFile)('bash', ['-ec', script], options)).stdout;
}

/** Serves the repositories in a folder over git's smart HTTP, on loopback. Gives the base URL. */
export async function serveGit(scratch: Scratch): Promise<string> {
  const server = createServer((request, response) => {
    const [path, query = ''] = (request.url ?? '').split('?');
    const env = {
      ...scratch.env,
      GIT_PROJECT_ROOT: scratch.root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: path,
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin.on('error', () => {}));
    void backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const end = reply.indexOf('\r\n\r\n');
      const type = /Content-Type: (.*)/.exec(reply.toString('latin1', 0, end))?.[1] ?? 'text/plain';
      response.writeHead(200, { 'content-type': type }).end(reply.subarray(end + 4));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export interface RunChoices {
  scope?: ApprovalScope;
  /** Answers a card about git's settings or hooks. They are allowed by default. */
  allows?(card: Card): boolean | Promise<boolean>;
}

/** Runs a line through Watchdeck, answers its cards, and gives them with its result. */
export async function runAnswering(rig: Rig, command: string, choices: RunChoices = {}) {
  const { scope = 'workspace', allows = () => true } = choices;
  const { inbox } = rig.supervisor.approvals;
  const cards: Card[] = [];
  let result: Awaited<ReturnType<Rig['bash']>> | undefined;
  const call = rig.bash(command).then((reply) => {
    result = reply;
    return reply;
  });
  while (result === undefined) {
    const [card] = inbox.list();
    if (card === undefined) {
      await Promise.race([call, new Promise((resolve) => setTimeout(resolve, 10))]);
      continue;
    }
    cards.push(card);
    if (card.kind === 'git_change' && !(await allows(card))) inbox.deny({ id: card.id });
    else inbox.approve({ id: card.id, scope: card.remember ? scope : 'once' });
  }
  return { result: await call, cards, kinds: cards.map(({ kind }) => kind) };
}

/** The same repository twice: one under Watchdeck, and one as a control outside it. */
export async function createTwins(setUp = '', { tools = [] as string[], http = false } = {}) {
  const rig = await Rig.start();
  const control = createScratch();
  onTestFinished(control.remove);
  const path = [...tools, control.env.PATH].join(delimiter);
  const prepare = async (scratch: Scratch): Promise<void> => {
    scratch.env.PATH = path;
    const remote = http ? `git remote set-url origin ${await serveGit(scratch)}/remote.git` : '';
    await onHost(scratch, `echo 'export PATH=${path}' >~/.profile\n${START}\n${remote}\n${setUp}`);
  };
  await Promise.all([rig.scratch, control].map(prepare));
  if (tools.length > 0) {
    rig.sessionId = undefined;
    await rig.restart();
  }
  const neutral = (text: string, { root }: Scratch): string =>
    text.replaceAll(root, 'ROOT').replace(/127\.0\.0\.1:\d+/g, 'SERVER');
  const look = (script: string) =>
    Promise.all(
      [rig.scratch, control].map(async (each) => neutral(await onHost(each, script), each)),
    );
  return {
    rig,
    control,
    look,
    host: (script: string) => onHost(rig.scratch, script),
    /** The line must succeed in both, with no complaint, and leave them alike. */
    async both(command: string, choices?: RunChoices) {
      const [run, expected] = await Promise.all([
        runAnswering(rig, command, choices),
        onHost(control, command),
      ]);
      expect(run.result, run.result.text).toMatchObject({ exit_code: 0 });
      expect(run.result.hints ?? [], command).toEqual([]);
      expect(run.result.output).not.toMatch(/error|read-only|busy/i);
      const [inside, outside] = await look(STATE);
      expect(inside, command).toBe(outside);
      expect(rig.supervisor.approvals.items.list(), command).toEqual([]);
      return { ...run, expected };
    },
  };
}
