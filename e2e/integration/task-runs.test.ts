import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE_MS } from '@shared/display/quantities';
import { expect, test } from 'vitest';
import { ManualClock } from '../../electron/supervisor/testing/manual-clock';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Rig } from '../../electron/tools/testing/rig';

async function start(config?: string, clock = new ManualClock()) {
  const rig = await Rig.start({ clock, config });
  const { workspace } = rig.scratch;
  const path = join(rig.places.config, 'tasks.yml');
  const runs = () => rig.operator('tasks.runs', { name: 't' });
  return {
    rig,
    clock,
    workspace,
    runs,
    save: (text: string) => writeFileSync(path, text),
    saved: () => readFileSync(path, 'utf8'),
    add: (fields: object) => rig.operator('tasks.add', { name: 't', workspace, ...fields }),
    update: (changes: object) => rig.operator('tasks.update', { name: 't', changes }),
    settled: () =>
      waitFor(async () => {
        const all = await runs();
        return all.every((run) => run.status !== 'running') && all;
      }),
  };
}

test('a run that waits on a card holds back later slots, and runs once approved', async () => {
  const { rig, clock, add, runs, settled } = await start();
  await add({ command: 'true', network: true, every: '1m' });
  clock.advance(5 * MINUTE_MS);
  expect(await runs()).toMatchObject([
    { status: 'skipped', reason: expect.stringContaining('approval') },
    { execution: { state: 'awaiting_approval' } },
  ]);
  await expect(rig.operator('tasks.run', { name: 't' })).rejects.toThrow('never overlaps');
  await rig.operator('approvals.approve', { id: (await rig.nextCard()).id, scope: 'workspace' });
  await settled();
  clock.advance(MINUTE_MS);
  const succeeded = { status: 'succeeded', execution: { sandbox: { network: true } } };
  expect(await settled()).toMatchObject([succeeded, { status: 'skipped' }, succeeded]);
});

test.each([
  ['skip', '2030-03-31T00:00Z', '2030-03-31T01:00Z'],
  ['repeat', '2030-10-27T00:00Z', '2030-10-27T00:30Z'],
])('a command runs once at a time that the clocks %s', async (_change, from, slot) => {
  const { rig, clock, workspace, add, settled } = await start(
    undefined,
    new ManualClock(Date.parse(from)),
  );
  await add({ command: 'echo ran >> runs', cron: '30 2 * * *', timezone: 'Europe/Berlin' });
  for (let step = 1; step <= 6; step += 1) {
    clock.advance(30 * MINUTE_MS);
    await settled();
    if (step === 2) await rig.restart();
  }
  expect(await settled()).toMatchObject([{ status: 'succeeded', slot: Date.parse(slot) }]);
  expect(readFileSync(join(workspace, 'runs'), 'utf8')).toBe('ran\n');
});

test('a change of tier alone withdraws a waiting run, and holds for the next', async () => {
  const { rig, clock, workspace, add, save, saved, settled } = await start();
  await add({ command: 'touch made', sandbox: 'danger-full-access', every: '1m' });
  clock.advance(MINUTE_MS);
  await rig.nextCard();
  save(saved().replace('danger-full-access', 'Read-Only'));
  expect(await settled()).toMatchObject([{ status: 'stopped' }]);
  clock.advance(MINUTE_MS);
  expect((await settled())[0].execution.sandbox).toMatchObject({ tier: 'read-only' });
  expect(existsSync(join(workspace, 'made'))).toBe(false);
});

test('a renamed task keeps its runs and its pace, and does not overlap itself', async () => {
  const { rig, clock, add, save, saved } = await start();
  await add({ command: 'sleep 600', every: '1m' });
  clock.advance(1.5 * MINUTE_MS);
  const runsOf = (name: string) => rig.operator('tasks.runs', { name });
  await waitFor(async () => (await runsOf('t'))[0].execution.started_at);
  const heldBack = (task: string) => [
    { task, status: 'skipped', slot: clock.now() },
    { task, status: 'running' },
  ];

  save(saved().replace('name: t', 'name: edited'));
  await expect(rig.operator('tasks.run', { name: 'edited' })).rejects.toThrow('never overlaps');
  clock.advance(0.5 * MINUTE_MS);
  expect(await runsOf('edited')).toMatchObject(heldBack('edited'));

  const changes = { name: 'updated', command: 'sleep 700' };
  await rig.operator('tasks.update', { name: 'edited', changes });
  clock.advance(MINUTE_MS);
  expect(await runsOf('updated')).toMatchObject(heldBack('updated'));

  save(saved().replace('name: updated', 'name: other').replace('sleep 700', 'pwd'));
  await rig.operator('tasks.run', { name: 'other', wait: true });
  expect(await runsOf('other')).toMatchObject([{ status: 'succeeded' }]);
});

test('a pause holds a message across a restart, and its end sends one', async () => {
  const { rig, clock, add } = await start();
  await add({ session: rig.sessionId, message: 'Check the build.', every: '1m' });
  await rig.operator('system.pause', { paused: true });
  clock.advance(5 * MINUTE_MS);
  await rig.restart();
  const mail = () => rig.supervisor.mailbox.unread({ sessionId: rig.sessionId, owner: '/root' });
  expect((await rig.operator('tasks.list', {})).tasks[0].held).toContain('paused');
  expect(mail()).toEqual([]);
  await rig.operator('system.pause', { paused: false });
  expect(mail()).toMatchObject([{ kind: 'message', text: 'Check the build.', wakes: true }]);
});

test('a message is not sent again until it has been read', async () => {
  const { rig, clock, add, settled } = await start();
  await add({ session: rig.sessionId, message: 'Check the build.', every: '1m' });
  clock.advance(5 * MINUTE_MS);
  expect((await rig.call('ListExecutions')).notices).toHaveLength(1);
  clock.advance(2 * MINUTE_MS);
  const round = [{ reason: 'The previous message was still unread.' }, { status: 'succeeded' }];
  expect(await settled()).toMatchObject([...round, ...round]);

  await rig.operator('sessions.close', { session_id: rig.sessionId });
  clock.advance(MINUTE_MS);
  expect((await settled())[0].reason).toContain('is closed');
});

test('a run that cannot start says why, until one succeeds or the task goes', async () => {
  const { rig, clock, add, save, settled } = await start();
  const folder = join(rig.scratch.home, 'app');
  await expect(add({ command: 'true', workspace: '~/app' })).rejects.toThrow(
    'cannot be a workspace',
  );
  mkdirSync(folder);
  await add({ command: 'true', workspace: '~/app', every: '1m' });
  rmSync(folder, { recursive: true });
  clock.advance(MINUTE_MS);
  const cause = expect.stringContaining(`${folder} cannot be a workspace`);
  expect(await settled()).toMatchObject([{ status: 'failed', reason: cause }]);
  expect(rig.supervisor.services.alerts.list()).toMatchObject([{ text: cause }]);
  mkdirSync(folder);
  clock.advance(MINUTE_MS);
  expect((await settled())[0]).toMatchObject({ status: 'succeeded', execution: { cwd: folder } });
  expect(rig.supervisor.services.alerts.list()).toEqual([]);

  rmSync(folder, { recursive: true });
  clock.advance(MINUTE_MS);
  await settled();
  save('');
  await rig.operator('tasks.list', {});
  expect(rig.supervisor.services.alerts.list()).toEqual([]);
});

test('a time limit ends a run, and so does a shutdown', async () => {
  const { rig, clock, add, runs, settled } = await start();
  await add({ command: 'sleep 600', timeout: '1m' });
  const begin = async () => {
    await rig.operator('tasks.run', { name: 't' });
    await waitFor(async () => (await runs())[0].execution.started_at);
  };
  await begin();
  clock.advance(MINUTE_MS);
  expect(await settled()).toMatchObject([{ status: 'failed', execution: { ending: 'timed_out' } }]);
  await begin();
  await rig.restart();
  expect((await runs())[0]).toMatchObject({ status: 'stopped' });
});

test('a deny rule holds for a command and for an agent', async () => {
  const { rig, add, update } = await start('rules:\n  deny: [touch *, watchdeck launch *]\n');
  const run = () => rig.operator('tasks.run', { name: 't', wait: true });
  await add({ command: 'touch made' });
  expect(await run()).toMatchObject({ status: 'failed', execution: { ending: 'denied' } });
  await update({ agent: 'claude', prompt: 'Hello' });
  expect(await run()).toMatchObject({ status: 'failed', execution: { ending: 'denied' } });
});

test('an ask rule gives the start of an agent a card, which cannot be remembered', async () => {
  const { rig, add } = await start('rules:\n  ask: [watchdeck launch *]\n');
  await add({ agent: 'claude', prompt: 'Hello' });
  await rig.operator('tasks.run', { name: 't' });
  expect(await rig.nextCard()).toMatchObject({
    kind: 'bypass',
    confined: false,
    remember: undefined,
  });
});

test("an agent that types a task's launch command, or its flag, gains nothing", async () => {
  const { rig } = await start();
  const confined = { sandbox: { enforcement: 'full' } };
  expect(await rig.bash('watchdeck launch --help')).toMatchObject(confined);
  expect(await rig.bash('true', { startsAgent: true })).toMatchObject({ isError: true });
});

test('many runs do not crowd a closed conversation out of the window', async () => {
  const { rig, clock, workspace } = await start();
  const { sessions, services } = rig.supervisor;
  sessions.markClosed(rig.sessionId);
  clock.advance(1);
  services.database.transaction(() => {
    for (let run = 0; run < 2100; run += 1) {
      sessions.markClosed(sessions.create({ workspace, task: 't' }).id);
    }
  });
  expect(sessions.recent().map(({ id }) => id)).toContain(rig.sessionId);
  expect((await rig.operator('history.sessions', {}))[0].id).toBe(rig.sessionId);
});

test('edits keep comments, and what was saved a moment before', async () => {
  const { rig, save, saved, update } = await start();
  save(`# My tasks

tasks:
  # Every morning
  - name: t
    workspace: ~ # all of it
    # After coffee
    cron: '0 9 * * *'
    command: ls # short

  # - name: retired
  - name: gone
    workspace: /
    command: pwd
# The end
`);
  await update({ every: '2h', command: 'ls -l' });
  await rig.operator('tasks.remove', { name: 'gone' });
  await rig.operator('tasks.add', { name: 'true', workspace: '~', command: 'a: b\nc # d' });
  for (const comment of [
    'My tasks',
    'Every morning',
    'all of it',
    'After coffee',
    'short',
    '- name: retired',
    'The end',
  ]) {
    expect(saved()).toContain(`# ${comment}\n`);
  }
  const { tasks } = await rig.operator('tasks.list', {});
  expect(tasks).toMatchObject([
    { name: 't', workspace: '~', schedule: 'Every 2h', command: 'ls -l' },
    { name: 'true', command: 'a: b\nc # d' },
  ]);
  await expect(update({ name: 'true' })).rejects.toThrow('already a task');
  await expect(update({ sandbox: 'none' })).rejects.toThrow('sandbox');
  await expect(update({ command: null })).rejects.toThrow('needs an action');
});

test.each([
  '# Mine\n',
  '---\n# Mine\n',
  'tasks: # Mine\n',
  'tasks:\n  # Mine\n',
  'tasks: [] # Mine\n',
])('a first task joins %j', async (text) => {
  const { add, save, saved } = await start();
  save(text);
  expect(await add({ command: 'ls' })).toMatchObject({ tier: 'workspace-write' });
  expect(saved()).toContain('# Mine');
});

test('an invalid file is never overwritten, and its last good tasks go on', async () => {
  const { rig, clock, add, save, saved, update, settled } = await start();
  await add({ command: 'true', every: '1m' });
  const good = saved();
  save(`${good}  - oops: [\n`);
  await expect(update({ every: '5m' })).rejects.toThrow(/line \d+.*Nothing was changed/s);
  expect(saved()).toContain('oops');
  expect((await rig.operator('tasks.list', {})).problem).toContain('tasks.yml, line');
  clock.advance(MINUTE_MS);
  expect(await settled()).toMatchObject([{ status: 'succeeded' }]);

  await rig.restart();
  clock.advance(1.5 * MINUTE_MS);
  expect(await settled()).toHaveLength(1);
  save(good);
  await expect.poll(async () => (await settled()).length).toBe(2);
});
