import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import type { Agent } from '../testing/agent';
import { Deck, isAlive } from '../testing/deck';
import { processesRunning, uniqueSleep } from '../testing/processes';

const UNTIL_GO = 'until [ -e go ]; do sleep .05; done';

let deck: Deck;
let session: string;
let agent: Agent;

beforeEach(async () => {
  deck = await Deck.start('output_limit_bytes: 1000000');
  session = await deck.session();
  agent = await deck.agent({ session });
});
afterEach(() => deck.dispose());

const shell = (action: string, input: object) =>
  agent.call('shell', { action, input, reasoning: 'test' });
const go = () => writeFileSync(join(deck.workspace, 'go'), '');

async function startJob(command: string) {
  const { status, job_id } = await shell('run', { command, async: true });
  expect(status).toBe('ok');
  const socket = deck.places.socket(`job-${job_id}`);
  const isKeeper = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(socket);
    } catch {
      return false;
    }
  };
  return { job_id, keeper: Number(readdirSync('/proc').find(isKeeper)) };
}

const gone = (pid: number) => expect.poll(() => isAlive(pid)).toBe(false);

test('a job that ends while the supervisor is dead reports its true ending, once', async () => {
  const { job_id, keeper } = await startJob(
    `echo before; ${UNTIL_GO}; echo after; touch ../escaped; exit 7`,
  );
  await deck.stopSupervisor('SIGKILL');
  go();
  await gone(keeper);
  await deck.serve();

  const { notices } = await agent.call('ListExecutions');
  expect(notices).toMatchObject([{ kind: 'completion', execution_id: job_id }]);
  expect(await shell('poll', { job_id })).toMatchObject({
    status: 'done',
    exit_status_known: true,
    exit_code: 7,
    ok: false,
    stdout: 'before\nafter\n',
    stderr: expect.stringContaining('Read-only file system'),
    sandbox: { enforcement: 'full' },
    notices: [],
  });
  expect(existsSync(join(deck.scratch.root, 'escaped'))).toBe(false);
  await deck.stopSupervisor('SIGKILL');
  await deck.serve();
  expect((await agent.call('ListExecutions')).notices).toEqual([]);
});

test("a job outlives a clean quit with its session's loopback, and can then be cancelled", async () => {
  const { job_id, keeper } = await startJob(
    'echo kept > made; python3 -um http.server 8000 --bind 127.0.0.1',
  );
  await expect.poll(async () => (await shell('poll', { job_id })).output_bytes).toBeGreaterThan(0);
  await deck.stopSupervisor();
  await deck.serve();

  const polled = await shell('poll', { job_id });
  expect(polled).toMatchObject({ status: 'running' });
  expect(polled).not.toHaveProperty('exit_code');
  expect(await agent.bash('curl -s 127.0.0.1:8000/made')).toMatchObject({ output: 'kept\n' });
  expect(await shell('cancel', { job_id })).toMatchObject({
    status: 'cancelled',
    ending: 'stopped',
    stdout: expect.stringContaining('Serving HTTP'),
  });
  await gone(keeper);
  expect(await agent.bash('cat made; curl -s 127.0.0.1:8000')).toMatchObject({
    output: 'kept\n',
    exit_code: 7,
  });
});

test.each([false, true])(
  'a job whose keeper is killed is unknown (supervisor away: %s)',
  async (isAway) => {
    const sleep = uniqueSleep();
    const { job_id, keeper } = await startJob(`echo once >> count; echo begun; ${sleep}`);
    await expect.poll(async () => (await shell('poll', { job_id })).output_bytes).toBe(6);
    if (isAway) await deck.stopSupervisor('SIGKILL');
    process.kill(keeper, 'SIGKILL');
    await gone(keeper);
    if (isAway) await deck.serve();

    await expect
      .poll(() => shell('poll', { job_id }))
      .toMatchObject({
        status: 'done',
        ending: 'lost',
        exit_status_known: false,
        exit_code: null,
        stdout: 'begun\n',
      });
    expect(await shell('cancel', { job_id })).toMatchObject({ status: 'done', ending: 'lost' });
    await expect.poll(() => processesRunning(sleep)).toEqual([]);
    expect(readFileSync(join(deck.workspace, 'count'), 'utf8')).toBe('once\n');
  },
);

test('a job whose socket was swept away is found again, and can be cancelled', async () => {
  const sleep = uniqueSleep();
  const { job_id, keeper } = await startJob(sleep);
  await deck.stopSupervisor();
  rmSync(deck.places.runtime, { recursive: true });
  // Held, so that the next supervisor is sure to find no socket at first.
  process.kill(keeper, 'SIGSTOP');
  try {
    await deck.serve();
    agent = await deck.agent({ session, budgetMs: 250 });
    expect(await shell('cancel', { job_id })).toMatchObject({ status: 'running' });
  } finally {
    process.kill(keeper, 'SIGCONT');
  }
  await expect.poll(() => shell('poll', { job_id })).toMatchObject({ ending: 'stopped' });
  expect(processesRunning(sleep)).toEqual([]);
});

test('a job outlives the installation that started it, as in an upgrade', async () => {
  const older = join(deck.scratch.root, 'older');
  await deck.stopSupervisor();
  await deck.serveFromCopy(older);
  const { job_id, keeper } = await startJob(`${UNTIL_GO}; echo after; exit 7`);
  await deck.stopSupervisor();
  rmSync(older, { recursive: true });
  await deck.serve();
  expect(await shell('poll', { job_id })).toMatchObject({ status: 'running' });
  go();
  await gone(keeper);
  await expect
    .poll(() => shell('poll', { job_id }))
    .toMatchObject({ exit_code: 7, stdout: 'after\n' });
});

test('the output limit holds while the supervisor is away', async () => {
  const { job_id, keeper } = await startJob(`${UNTIL_GO}; yes`);
  await deck.stopSupervisor('SIGKILL');
  go();
  await gone(keeper);
  await deck.serve();
  expect(await shell('poll', { job_id })).toMatchObject({
    ending: 'output_limit',
    output_bytes: 1_000_000,
  });
});

test("a closed session's temp folder lasts until its last job ends, across a restart", async () => {
  const temp = (await agent.bash('echo note > $TMPDIR/note; printf %s $TMPDIR')).output;
  const first = await startJob('until [ -e first ]; do sleep .05; done');
  const { job_id } = await startJob(`${UNTIL_GO}; cat $TMPDIR/note`);
  await agent.close();
  await deck.call('sessions.close', { session_id: session });
  await deck.stopSupervisor();
  writeFileSync(join(deck.workspace, 'first'), '');
  await gone(first.keeper);
  await deck.serve();
  expect(await deck.json('ps')).toMatchObject([{ execution_id: job_id }]);
  go();
  await expect.poll(() => existsSync(temp)).toBe(false);
  expect((await deck.cli(['output', job_id])).stdout).toBe('note\n');
});

test('a cancel that is not yet done says so within the budget, and is then carried out', async () => {
  const { job_id, keeper } = await startJob('sleep 600');
  agent = await deck.agent({ session, budgetMs: 250 });
  process.kill(keeper, 'SIGSTOP');
  try {
    expect(await shell('cancel', { job_id })).toMatchObject({ status: 'running' });
    expect(await agent.call('StopExecution', { execution_id: job_id })).toMatchObject({
      state: 'stopping',
    });
  } finally {
    process.kill(keeper, 'SIGCONT');
  }
  await expect.poll(() => shell('poll', { job_id })).toMatchObject({ ending: 'stopped' });
});
