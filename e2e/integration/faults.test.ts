import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tasksPath } from '../../electron/supervisor/base/config/config-path';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck, WATCHDECK } from '../testing/deck';

const UNTIL_GO = 'until [ -e go ]; do sleep 0.05; done';

async function start(): Promise<Deck> {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  return deck;
}

const go = (deck: Deck) => writeFileSync(join(deck.workspace, 'go'), '');
const printing = (deck: Deck, count = 1) =>
  waitFor(async () => {
    const live = await deck.call('executions.live', {});
    return live.filter(({ output_bytes }) => output_bytes > 0).length >= count && live;
  });
const alertsOf = async (deck: Deck) =>
  (await deck.call('system.snapshot', {})).status.alerts.map(({ id }) => id);

test('a command that ended in time is not timed out by a supervisor that was stopped', async () => {
  const deck = await start();
  const agent = await deck.agent();
  const input = { command: `echo ready; ${UNTIL_GO}`, timeout: 3 };
  const result = agent.call('shell', { action: 'run', input });
  const [{ expires_at }] = await printing(deck);
  const { pid } = await deck.call('system.hello', {});
  process.kill(pid, 'SIGSTOP');
  go(deck);
  await waitFor(() => Date.now() > expires_at + 500).finally(() => process.kill(pid, 'SIGCONT'));
  expect(await result).toMatchObject({ ending: 'exited', exit_code: 0 });
});

test('a huge input is refused without any work of the supervisor', async () => {
  const deck = await start();
  const agent = await deck.agent();
  await agent.bash('true');
  const { pid } = await deck.call('system.hello', {});
  const keys = Object.fromEntries(Array.from({ length: 20_000 }, (_, key) => [`k${key}`, 1]));
  process.kill(pid, 'SIGSTOP');
  const answers = Promise.all([
    agent.call('Bash', keys, AbortSignal.timeout(20_000)),
    deck.cli(['call', 'Bash', '-'], { input: JSON.stringify(keys) }),
  ]);
  // Without the refusal the command line would wait for ever.
  const resume = () => process.kill(pid, 'SIGCONT');
  onTestFinished(() => void resume());
  const [result, { status, stderr }] = await answers.finally(resume);
  expect(result).toMatchObject({ isError: true, text: expect.stringContaining('10000 fields') });
  expect([status, stderr]).toEqual([1, expect.stringContaining('10000 fields')]);
});

test('a supervisor records changes after the folder that it started in is deleted', async () => {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  deck.configure('checkpoints: {wait_seconds: 50}');
  const folder = join(deck.scratch.root, 'passing');
  mkdirSync(folder);
  await once(deck.spawn(['serve'], folder).stdout, 'data');
  rmSync(folder, { recursive: true });
  expect((await (await deck.agent()).bash('touch made')).changes).toMatchObject({ created: 1 });
});

test('a bridge names its deleted workspace, and goes on once that is back', async () => {
  const deck = await start();
  const [used, unused] = [await deck.agent(), await deck.agent()];
  await used.bash('true');
  rmSync(deck.workspace, { recursive: true });
  for (const agent of [used, unused]) {
    expect(await agent.bash('true')).toMatchObject({
      isError: true,
      text: expect.stringContaining(deck.workspace),
    });
  }
  mkdirSync(deck.workspace);
  for (const agent of [used, unused]) expect((await agent.bash('touch made')).exit_code).toBe(0);
  await expect(used.call('Nonesuch')).rejects.toMatchObject({
    code: -32602,
    message: expect.stringMatching(/no tool "Nonesuch".*Bash/),
  });
});

test('deleting the state folder leaves one supervisor, an alert, and a true record', async () => {
  const deck = await start();
  const agent = await deck.agent();
  const command = `echo before; ${UNTIL_GO}; echo after`;
  const plain = await agent.background(command);
  const job = await agent.call('shell', { action: 'run', input: { command, async: true } });
  await printing(deck, 2);
  const { pid } = await deck.call('system.hello', {});
  rmSync(deck.places.state, { recursive: true, maxRetries: 3 });

  expect(await deck.json('ps')).toHaveLength(2);
  expect((await deck.cli(['serve'])).stderr).toContain('already supervises');
  expect((await deck.call('system.hello', {})).pid).toBe(pid);
  expect(await alertsOf(deck)).toContain('state-deleted');
  expect(readFileSync(join(deck.places.state, 'logs/serve.log'), 'utf8')).toContain('were deleted');
  go(deck);
  await waitFor(async () => (await deck.call('executions.live', {})).length === 0);
  await deck.stopSupervisor();
  await deck.serve();
  expect(await deck.json('history')).toMatchObject([{ exit_code: 0 }, { exit_code: 0 }]);
  for (const { execution_id } of [plain, job]) {
    expect((await deck.cli(['output', execution_id])).stdout).toBe('before\nafter\n');
  }
});

test("deleting the spools keeps a running command's output, and says what is gone", async () => {
  const deck = await start();
  const agent = await deck.agent();
  const ended = await agent.background('until [ -e first ]; do sleep 0.05; done; echo lost');
  writeFileSync(join(deck.workspace, 'first'), '');
  await waitFor(async () => (await deck.call('executions.live', {})).length === 0);
  const result = agent.bash(`echo before; ${UNTIL_GO}; echo after`);
  await printing(deck);
  rmSync(join(deck.places.state, 'spools'), { recursive: true });
  go(deck);
  expect((await result).output).toBe('before\nafter\n');
  expect(await alertsOf(deck)).toContain('output-deleted');
  const poll = await agent.call('WriteStdin', { execution_id: ended.execution_id });
  expect(poll.text).toContain('missing from the disk');
});

test('with few descriptors commands queue, and the operator keeps control', async () => {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  const limited = ['-c', 'ulimit -n 256; exec "$@"', 'bash', ...WATCHDECK, 'serve'];
  await once(spawn('bash', limited, { env: deck.env }).stdout, 'data');
  const agent = await deck.agent();
  const startMany = () =>
    Promise.all(
      Array.from({ length: 64 }, () =>
        agent.background('echo up; until [ -e go ]; do sleep 1; done'),
      ),
    );
  expect((await startMany()).at(-1).text).toContain('may open only 256 files');
  expect(await deck.json('ps')).toHaveLength(64);
  expect(await deck.json('stop', '--all')).toHaveLength(64);

  const session = await deck.session();
  const other = await deck.agent({ session });
  await startMany();
  const late = await other.background('touch late');
  go(deck);
  expect((await other.pollUntil(late)).exit_code).toBe(0);
  expect(existsSync(join(deck.workspace, 'late'))).toBe(true);
});

test('the command line shows a monitor as the window does, finds plain text, and prints one JSON document', async () => {
  const deck = await start();
  const agent = await deck.agent();
  await agent.call('Monitor', { command: `echo '1 + 1'; ${UNTIL_GO}`, description: 'sums' });
  await waitFor(async () => (await deck.call('executions.live', {}))[0].event_count === 1);
  expect((await deck.cli(['ps'])).stdout).toMatch(/1 event · until \d.*Watching: sums/);
  expect(await deck.json('history', '--grep', '1 + 1', '--fixed')).toHaveLength(1);

  writeFileSync(tasksPath(deck.places), 'tasks: [');
  const { stdout, stderr, status } = await deck.cli(['task', 'list', '--json']);
  expect([JSON.parse(stdout), status]).toEqual([[], 1]);
  expect(stderr).toContain('tasks.yml');
});
