import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck, WATCHDECK } from '../testing/deck';

async function start(config?: string) {
  const deck = await Deck.start(config);
  onTestFinished(() => deck.dispose());
  return deck;
}

function runThat(deck: Deck, name: string, isWanted: (run) => boolean) {
  return waitFor(async () => (await deck.call('tasks.runs', { name })).findLast(isWanted));
}

test('a scheduled read-only task cannot write, even under full-access', async () => {
  const deck = await start('mode: full-access\n');
  writeFileSync(join(deck.workspace, 'notes'), 'kept\n');
  const command = 'cat notes; echo lost | tee notes; touch made';
  const name = 'scan-opensource-task';
  const added = await deck.json('task', 'add', name, '--every', '1s', '--command', command);
  expect(added).toMatchObject({ tier: 'read-only', next_run_at: expect.any(Number) });

  const run = await runThat(deck, name, ({ status }) => status === 'failed');
  expect(run).toMatchObject({
    trigger: 'schedule',
    execution: { sandbox: { tier: 'read-only', enforcement: 'full' } },
  });
  const { stdout } = await deck.cli(['output', run.execution.execution_id]);
  expect(stdout).toMatch(/^kept\n.*Read-only file system/s);
  expect(readdirSync(deck.workspace)).toEqual(['notes']);
  expect(readFileSync(join(deck.workspace, 'notes'), 'utf8')).toBe('kept\n');
  expect((await deck.call('sessions.list', {}))[0]).toMatchObject({
    id: run.session_id,
    task: name,
    tier_pinned: true,
    archived: true,
    closed_at: expect.any(Number),
  });

  await deck.json('task', 'update', name, '--sandbox', 'workspace-write');
  const writing = await runThat(deck, name, ({ status }) => status === 'succeeded');
  expect(writing.session_id).not.toBe(run.session_id);
  expect(existsSync(join(deck.workspace, 'made'))).toBe(true);
});

test('a run that a crash cut short is lost, and is not run again', async () => {
  const deck = await start();
  const log = join(deck.workspace, 'log');
  const command = 'echo ran >> log; sleep 600';
  await deck.call('tasks.add', { name: 't', workspace: deck.workspace, command, every: '1s' });
  await runThat(deck, 't', ({ reason }) => reason === 'The previous run was still going.');
  await waitFor(() => existsSync(log));
  await deck.call('tasks.update', { name: 't', changes: { every: '1h' } });
  await deck.stopSupervisor('SIGKILL');
  await deck.serve();

  await runThat(deck, 't', ({ status }) => status === 'lost');
  expect(await deck.call('sessions.list', {})).toMatchObject([{ closed_at: expect.any(Number) }]);
  expect((await deck.cli(['task', 'runs', 't'])).stdout).toMatch(/Skipped.*\n.*Lost.*unexpectedly/);
  expect(readFileSync(log, 'utf8')).toBe('ran\n');
});

test('the command line runs a task by hand, and refuses what is wrong', async () => {
  const deck = await start();
  const task = (...args: string[]) => deck.cli(['task', ...args]);
  await task('add', 't', '--command', 'exit 7', '--cron', '0 9 1 1 *', '--timezone', 'Asia/Tokyo');
  expect(await task('run', 't', '--wait')).toMatchObject({ status: 7 });
  expect((await task('list')).stdout).toMatch(
    /t +workspace-write .*January \(Asia\/Tokyo.*Failed, exit 7/,
  );
  expect((await task('update', 't', '--sandbox', 'open')).stderr).toContain('read-only');
  expect((await task('update', 't', '--every', 'often')).stderr).toContain('not a length of time');
  expect((await task('update', 't', '--unset', 'cron')).stdout).toContain('by hand');
  await deck.call('tasks.update', { name: 't', changes: { network: true } });
  expect((await task('run', 't')).stdout).toContain('Needs approval. "watchdeck approvals"');
  await task('remove', 't');
  expect(await task('run', 't')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no task'),
  });
});

test('doctor names the line at which tasks.yml is wrong', async () => {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  writeFileSync(join(deck.places.config, 'tasks.yml'), 'tasks:\n  - name: t\n    every: often\n');
  const { ok, checks } = await deck.json('doctor');
  expect(ok).toBe(false);
  expect(checks.find(({ name }) => name === 'tasks')).toMatchObject({
    status: 'error',
    detail: expect.stringMatching(/tasks.yml, line 3: .*not a length of time/),
  });
});

test('send queues while Watchdeck is down, starts nothing, and delivers each key once', async () => {
  const deck = await start();
  const session = await deck.session();
  const send = async (...args: string[]) => (await deck.json('send', ...args)).status;
  expect(await send(session, 'first', '--key', 'monday')).toBe('sent');
  expect(await send(session, 'first', '--key', 'monday')).toBe('duplicate');
  await deck.stopSupervisor();

  expect(await send(session, 'first again', '--key', 'monday')).toBe('queued');
  await send(session, 'second', '--key', '../tuesday');
  await send(session, 'second again', '--key', '../tuesday');
  await send('nobody', 'astray');
  await send(session, 'third');
  expect((await deck.cli(['send', session, ''])).status).toBe(1);
  await expect(deck.operator()).rejects.toMatchObject({ code: 'not_running' });

  await deck.serve();
  const { alerts } = (await deck.call('system.snapshot', {})).status;
  expect(alerts).toMatchObject([{ text: expect.stringContaining('no session nobody') }]);
  await deck.stopSupervisor('SIGKILL');
  await deck.serve();
  const { events } = await deck.call('sessions.transcript', { session_id: session });
  expect(events).toMatchObject(
    ['first', 'second', 'third'].map((text) => ({ detail: { notice: { text } } })),
  );
});

test('a confined command can neither add a task nor queue a message', async () => {
  const deck = await start();
  const session = await deck.session();
  const agent = await deck.agent({ session });
  const watchdeck = `WATCHDECK_HOME=${deck.places.config} ${WATCHDECK.join(' ')}`;
  for (const args of [`send ${session} hello`, 'task add t --command true']) {
    const result = await agent.bash(`${watchdeck} ${args}`);
    expect(result).toMatchObject({ exit_code: 1, output: expect.stringContaining('watchdeck:') });
  }
  expect((await deck.call('tasks.list', {})).tasks).toEqual([]);
});
