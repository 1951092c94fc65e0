import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { CHANGES_TOPIC } from '@shared/api/changes';
import type { InputOf } from '@shared/api/operator-api';
import { DAY_MS, HOUR_MS } from '@shared/display/quantities';
import { describe, expect, it } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { TIME_TO_SAVE_MS } from './recorder/writers';
import { readTree, writeFiles } from './testing/tree';
import { FIRST_UPKEEP_MS } from './upkeep';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';

async function start(files: Record<string, string | Buffer> = {}, settings: object = {}) {
  const config = JSON.stringify({ checkpoints: { wait_seconds: 50, ...settings } });
  const rig = await Rig.start({ config });
  const { workspace } = rig.scratch;
  writeFiles(workspace, files);
  const plan = (id: string, options: Partial<InputOf<'changes.plan_undo'>> = {}) =>
    rig.operator('changes.plan_undo', { id, ...options });
  return {
    ...{ rig, workspace, plan },
    run: async (command: string) => (await rig.bash(command)).execution_id as string,
    read: (path: string) => readFileSync(join(workspace, path), 'utf8'),
    report: (id: string) => rig.operator('changes.get', { id }),
    alerts: () => rig.supervisor.services.alerts.list().map(({ id }) => id),
    async undo(id: string, options: Partial<InputOf<'changes.plan_undo'>> = {}) {
      const { fingerprint } = await plan(id, options);
      return rig.operator('changes.undo', { id, fingerprint, ...options });
    },
  };
}

function git(workspace: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH };
  return execFileSync('git', [...identity, ...args], { cwd: workspace, env })
    .toString()
    .trim();
}

describe('a command', () => {
  it.each([true, false])('is undone to the exact bytes, with watch: %s', async (watch) => {
    const files = { '.env': 'A=1\n', 'notes/a.md': 'a\n', 'notes/b.bin': Buffer.from([0, 255]) };
    const { rig, workspace, report, undo } = await start({ ...files, 'run.sh': LINES }, { watch });
    mkdirSync(join(workspace, 'notes/empty'));
    symlinkSync('a.md', join(workspace, 'notes/link'));
    const before = readTree(workspace);
    const result = await rig.bash(
      "rm -r notes .env; sed -i s/two/2/ run.sh; chmod 755 run.sh; mkdir -p x/y; echo z > x/y/$'\\xff'",
    );
    const after = readTree(workspace);
    expect(result.changes).toEqual({ created: 1, changed: 1, deleted: 5 });
    expect((await report(result.execution_id)).changes).toMatchObject([
      { kind: 'deleted', path: '.env', diff: '-A=1', not_in_git: true },
      { path: 'notes/a.md' },
      { path: 'notes/b.bin', note: 'binary, 2 B' },
      { path: 'notes/empty/' },
      { path: 'notes/link', note: 'link to a.md' },
      { kind: 'changed', note: 'mode 644 to 755', diff: expect.stringContaining('-two\n+2') },
      { kind: 'created', path: 'x/y/\ufffd' },
    ]);
    const session = () => rig.supervisor.sessions.get(rig.sessionId);
    await expect
      .poll(() => session().changes)
      .toEqual({ files: 6, added_lines: 2, removed_lines: 3 });

    const { undo_id } = await undo(result.execution_id);
    expect(readTree(workspace)).toEqual(before);
    await expect.poll(() => session().changes?.files).toBe(0);
    expect((await rig.bash('true')).text).toContain(`undid changes of ${result.execution_id}`);
    const { records } = await rig.operator('history.audit', {});
    expect(records[1].undos).toMatchObject([{ undo_id }]);
    await undo(undo_id);
    expect(readTree(workspace)).toEqual(after);
  });

  it('tells of whole folders, and whether anything has touched its paths since', async () => {
    const { rig, workspace, run } = await start({
      'a/old/1': '1',
      'a/old/deep/2': '2',
      'a/3': '3',
    });
    const id = await run('rm -r a/old a/3');
    const compare = () => rig.operator('changes.get', { id, compare: true });
    expect(await compare()).toMatchObject({
      folders: [{ path: 'a/old/', files: 2 }],
      is_untouched: true,
    });
    writeFiles(workspace, { 'a/3': 'mine' });
    expect((await compare()).is_untouched).toBe(false);
  });

  it('that still runs is named, with its changes so far, until it ends', async () => {
    const { rig, workspace, run, report, plan } = await start({ 'node_modules/a': '' });
    const command = 'cd node_modules; until rm go; do sleep 0.02; done';
    await run('touch first');
    const { execution_id } = await rig.bash(command, { yield_time_ms: 250 });
    await run('touch second');
    expect(await report(rig.sessionId)).toMatchObject({ running: [command], limits: [] });
    expect((await plan(rig.sessionId)).caveats).toContain(
      `Still running, and may change more: "${command}".`,
    );
    await expect.poll(() => rig.supervisor.sessions.get(rig.sessionId).changes?.files).toBe(2);
    const topics: string[] = [];
    rig.supervisor.services.bus.subscribe(({ event }) => {
      if (event.type === 'changed') topics.push(event.topic);
    });
    writeFiles(workspace, { 'node_modules/go': '' });
    await rig.finished(execution_id);
    await expect.poll(() => topics).toContain(CHANGES_TOPIC);
    expect((await report(rig.sessionId)).running).toEqual([]);
  });

  it('gets a comment on its diff as a prompt, where the client takes one', async () => {
    const { rig } = await start();
    const prompt = rig.supervisor.agents.messages.next(rig.sessionId, new AbortController().signal);
    await rig.operator('sessions.reply', { session_id: rig.sessionId, text: 'Round to even.' });
    expect(await prompt).toBe('Round to even.');
  });

  it('that is a durable job keeps its checkpoint across a restart', async () => {
    const { rig, workspace, undo, read } = await start({ a: 'a', b: 'b' });
    const command = 'rm a; until [ -e go ]; do sleep 0.02; done; rm b go';
    const { execution_id } = await rig.call('shell', {
      action: 'run',
      input: { command, async: true },
    });
    await waitFor(() => !existsSync(join(workspace, 'a')));
    await rig.restart();
    writeFiles(workspace, { go: '' });
    expect((await rig.finished(execution_id)).changes).toMatchObject({ deleted: 2 });
    await undo(execution_id, { include_doubtful: true });
    expect([read('a'), read('b')]).toEqual(['a', 'b']);
  });

  it('that only reads starts no recorder', async () => {
    const { rig } = await start({ a: 'a' });
    expect((await rig.bash('cat a | wc -l')).changes).toEqual({
      created: 0,
      changed: 0,
      deleted: 0,
    });
    expect(existsSync(join(rig.places.state, 'checkpoints'))).toBe(false);
  });

  it('says what it could not cover, and an undo leaves that alone', async () => {
    const files = { '.gitignore': 'dist\n', 'dist/a': 'a', 'build/a': 'a', big: 'x'.repeat(2000) };
    const { run, report, undo, read } = await start(files, { max_file_bytes: 1000 });
    const id = await run('mv big moved; echo b > dist/a; echo b > build/a');
    expect(await report(id)).toMatchObject({
      changes: [{ path: 'big', not_covered: true }, { path: 'build/a' }, { not_covered: true }],
      left_out: ['dist/'],
    });
    expect((await undo(id)).counts).toMatchObject({ restore: 1, conflict: 2 });
    expect([read('moved').length, read('build/a'), read('dist/a')]).toEqual([2000, 'a', 'b\n']);
  });

  it('that did not wait for the first capture has no checkpoint, and no counts', async () => {
    const { rig, report, plan } = await start({ a: 'a' }, { wait_seconds: 0 });
    const { execution_id, changes } = await rig.bash('rm a');
    expect(changes).toBeUndefined();
    await expect.poll(async () => (await report(execution_id)).missing).toContain('being captured');
    await expect(plan(execution_id)).rejects.toThrow('has no checkpoint');
  });

  it('in a home folder walks nothing', async () => {
    const { rig, report } = await start();
    const session = { workspace: rig.scratch.home, tier: 'workspace-write' } as const;
    await rig.attach((await rig.operator('sessions.create', session)).id);
    const { execution_id } = await rig.bash('touch a');
    expect((await report(execution_id)).missing).toContain('home folder');
    expect(existsSync(join(rig.places.state, 'checkpoints'))).toBe(false);
  });

  it('tells which deleted files git has, and which commit the branch left', async () => {
    const { rig, workspace, run, report, plan } = await start({ kept: 'kept\n' });
    git(workspace, 'init', '-q', '-b', 'main');
    git(workspace, 'add', '.');
    git(workspace, 'commit', '-qm', 'First');
    const first = git(workspace, 'rev-parse', '--short=12', 'HEAD');
    writeFiles(workspace, { notes: 'notes\n' });
    const running = run('rm kept notes; until [ -e .git/moved ]; do sleep 0.02; done');
    await waitFor(() => !existsSync(join(workspace, 'notes')));
    git(workspace, 'commit', '-qam', 'Second');
    writeFiles(workspace, { '.git/moved': '' });
    const id = await running;
    expect((await report(id)).changes.map((change) => change.not_in_git)).toEqual([
      undefined,
      true,
    ]);
    expect(rig.supervisor.executions.get(id).checkpoint).toEqual({ not_in_git: 1 });
    expect((await plan(id)).caveats[0]).toContain(`Before, it was on main at ${first}`);
  });
});

describe('an undo', () => {
  it('merges with later edits of other lines, and leaves a conflict alone', async () => {
    const { workspace, run, undo, read } = await start({ a: LINES, b: LINES, c: LINES });
    const id = await run('sed -i s/two/agent/ a b c');
    writeFiles(workspace, { a: read('a').replace('five', 'user'), b: 'one\nuser\n' });
    expect((await undo(id, { paths: ['a', 'b'] })).steps).toMatchObject([
      { path: 'b', effect: 'conflict' },
      { path: 'a', effect: 'merge' },
    ]);
    expect([read('a'), read('b')]).toEqual([LINES.replace('five', 'user'), 'one\nuser\n']);
    expect(read('c')).toContain('agent');
  });

  it.each([
    ['mv .jj history', 'history/head'],
    ['gzip big', 'big.gz'],
    ['mv data.sqlite a', 'a'],
  ])('keeps what may be the only copy of what it cannot restore: %s', async (command, copy) => {
    const files = {
      'sub/.jj/head': 'head',
      'sub/big': 'x'.repeat(2000),
      'sub/data.sqlite': 'data',
    };
    const settings = { max_file_bytes: 1000, leave_out: ['*.sqlite'] };
    const { workspace, run, undo } = await start({ ...files, 'sub/a': 'a' }, settings);
    const id = await run(`cd sub && ${command}`);
    const after = readTree(workspace);
    expect((await undo(id)).steps).toContainEqual(
      expect.objectContaining({ path: `sub/${copy}`, note: expect.stringContaining('only copy') }),
    );
    expect(readTree(workspace)).toEqual(after);
  });

  it('keeps a moved file whose old name is taken, unless it is named', async () => {
    const { workspace, run, undo, read } = await start({ notes: 'mine' });
    const id = await run('mv notes moved; touch other');
    writeFiles(workspace, { notes: 'new' });
    expect((await undo(id)).counts).toMatchObject({ conflict: 2, remove: 1 });
    expect(read('moved')).toBe('mine');
    await undo(id, { paths: ['moved'] });
    expect(readdirSync(workspace)).toEqual(['notes']);
  });

  it('refuses a path that the action did not change', async () => {
    const { run, plan } = await start({ 'docs/a': 'a' });
    const id = await run('rm docs/a');
    for (const path of ['a', '../a']) {
      await expect(plan(id, { paths: ['docs', path] })).rejects.toThrow(`did not change ${path}.`);
    }
  });

  it('restores a file in a read-only folder, which stays so', async () => {
    const { workspace, run, undo } = await start({ 'locked/a': 'a' });
    chmodSync(join(workspace, 'locked'), 0o555);
    const before = readTree(workspace);
    const { steps } = await undo(await run('echo b > locked/a'));
    const after = readTree(workspace);
    chmodSync(join(workspace, 'locked'), 0o755);
    expect(steps).toMatchObject([{ path: 'locked/a', effect: 'restore' }]);
    expect(after).toEqual(before);
  });

  it('follows no link, and refuses a plan that is out of date', async () => {
    const { rig, workspace, run, plan, undo } = await start({ 'docs/a': 'a' });
    const id = await run('rm -r docs');
    const { fingerprint } = await plan(id);
    const outside = join(rig.scratch.root, 'outside');
    mkdirSync(outside);
    symlinkSync(outside, join(workspace, 'docs'));
    await expect(rig.operator('changes.undo', { id, fingerprint })).rejects.toThrow(
      'changed since',
    );
    expect((await undo(id)).steps).toMatchObject([
      { path: 'docs', effect: 'conflict' },
      { path: 'docs/a', effect: 'conflict' },
    ]);
    expect(readdirSync(outside)).toEqual([]);
  });

  it("takes back a turn's edit and command, and keeps what the user did in between", async () => {
    const { rig, workspace, run, undo, read, report } = await start({ a: LINES });
    await rig.client.request('agent.report', { report: { kind: 'prompt', text: 'Go' } });
    const use = { kind: 'edit', paths: ['a'] } as const;
    await rig.client.request('agent.beforeTool', { call: { call_id: '1', tool: 'Edit', use } });
    writeFiles(workspace, { a: LINES.replace('one', 'edit'), mine: 'mine' });
    await rig.client.request('agent.report', { report: { kind: 'tool_end', call_id: '1' } });
    const history = () => rig.operator('changes.of_path', { path: 'a' });
    await waitFor(async () => (await history())[0]);
    writeFiles(workspace, { a: read('a').replace('three', 'user') });
    await run('sed -i s/five/command/ a');
    expect((await history()).map(({ action }) => action.kind)).toEqual(['execution', 'edit']);
    const [turn] = await rig.operator('changes.turns', { session_id: rig.sessionId });
    expect((await report(turn.id)).changes).toMatchObject([{ added_lines: 2, removed_lines: 2 }]);
    const { undo_id } = await undo(turn.id);
    const { records } = await rig.operator('history.turns', {});
    expect(records[0].detail).toEqual({ kind: 'undo', undo_id, undone: turn.id, target: '"a"' });
    expect([read('a'), read('mine')]).toEqual([LINES.replace('three', 'user'), 'mine']);
  });

  it('brings back a removed workspace, and marks its protected paths', async () => {
    const { rig, workspace, undo } = await start({
      'a/b': 'b',
      '.cursor/rules': 'r',
      'a/.mcp.json': '{}',
    });
    const before = readTree(workspace);
    const remove = async () => rmSync(workspace, { recursive: true });
    const { steps } = await undo(
      await rig.supervisor.changes.recordRemoval(rig.sessionId, workspace, remove),
    );
    expect(steps.filter((step) => step.protected)).toMatchObject([
      { path: '.cursor/rules' },
      { path: 'a/.mcp.json' },
    ]);
    expect(readTree(workspace)).toEqual(before);
  });
});

describe('overlapping writers', () => {
  const untilExists = (name: string) => `until [ -e ${name} ]; do sleep 0.02; done`;

  it('are in doubt, and an undo skips their changes until it is told', async () => {
    const { rig, workspace, run, report, undo } = await start();
    const first = run(`touch started; ${untilExists('second')}`);
    await waitFor(() => existsSync(join(workspace, 'started')));
    await rig.attach();
    const second = await run('touch second');
    expect((await report(second)).changes[0].doubt).toContain(await first);
    expect((await undo(second)).counts).toMatchObject({ skip: 1, remove: 0 });
    await undo(second, { include_doubtful: true });
    expect(readdirSync(workspace)).toEqual(['started']);
  });

  it('are in doubt across a workspace and one inside it', async () => {
    const { rig, workspace, run, report } = await start({ 'inner/a': 'a' });
    const outer = run(`touch started; ${untilExists('done')}`);
    await waitFor(() => existsSync(join(workspace, 'started')));
    const session = { workspace: join(workspace, 'inner'), tier: 'workspace-write' } as const;
    await rig.attach((await rig.operator('sessions.create', session)).id);
    const inner = await run('echo b > a');
    writeFiles(workspace, { done: '' });
    const { changes } = await report(await outer);
    expect(changes.filter(({ doubt }) => doubt?.includes(inner))).toMatchObject([
      { path: 'inner/a' },
    ]);
    expect((await report(inner)).changes[0].doubt).toContain(await outer);
  });

  it('include the user, who saves a file while an edit of it waits', async () => {
    const { rig, workspace, run, report } = await start({ a: 'a' });
    await run('touch first');
    writeFiles(workspace, { a: 'saved' });
    const use = { kind: 'edit', paths: ['a'] } as const;
    await rig.client.request('agent.beforeTool', { call: { call_id: '1', tool: 'Edit', use } });
    const began = Date.now();
    await waitFor(() => Date.now() - began > TIME_TO_SAVE_MS);
    // A look at the session scans the workspace, which must not make the edit seem short.
    await report(rig.sessionId);
    writeFiles(workspace, { a: 'saved again' });
    await rig.client.request('agent.report', { report: { kind: 'tool_end', call_id: '1' } });
    const { action } = await waitFor(
      async () => (await rig.operator('changes.of_path', { path: 'a' }))[0],
    );
    expect((await report(action.id)).changes[0].doubt).toContain('outside Watchdeck');
  });

  it('do not include a server, but for the files that it writes', async () => {
    const { rig, workspace, run, report } = await start();
    await rig.bash('while :; do echo up >> server.log; sleep 0.02; done', { yield_time_ms: 250 });
    await waitFor(() => existsSync(join(workspace, 'server.log')));
    const { changes } = await report(await run('echo a > a; echo more >> server.log'));
    expect(changes.filter(({ doubt }) => !doubt).map(({ path }) => path)).toEqual(['a']);
    expect(changes).toHaveLength(2);
  });
});

describe('the store', () => {
  it('blocks no command when it is full, and says so', async () => {
    const files = { a: randomBytes(600_000) };
    const { run, report, alerts } = await start(files, { quota_bytes: 500_000 });
    const { changes } = await report(await run('rm a'));
    expect(changes).toMatchObject([{ not_covered: true, note: expect.stringContaining('full') }]);
    expect(alerts()).toContain('checkpoints-full');
  });

  it("keeps nothing in the disk's reserve, says so, and blocks no command", async () => {
    const rig = await Rig.start({
      config: JSON.stringify({ disk_reserve_bytes: 2 ** 50, checkpoints: { wait_seconds: 50 } }),
    });
    writeFiles(rig.scratch.workspace, { a: 'a' });
    const { execution_id: id, exit_code } = await rig.bash('rm a');
    expect(exit_code).toBe(0);
    expect((await rig.operator('changes.get', { id })).changes).toMatchObject([
      { not_covered: true },
    ]);
    expect(rig.supervisor.services.alerts.list().map(({ id }) => id)).toContain('checkpoints-full');
  });

  it('gives up its oldest checkpoints near the quota', async () => {
    const { run, report, alerts } = await start({}, { quota_bytes: 1_000_000 });
    const ids: string[] = [];
    for (let round = 0; round < 4; round++) ids.push(await run('head -c 215000 /dev/urandom > a'));
    await expect.poll(alerts).toContain('checkpoints-removed');
    expect((await report(ids[0])).missing).toContain('removed');
    expect((await report(ids[3])).changes).toHaveLength(1);
  });

  it('gives up checkpoints at their age limit, and no sooner', async () => {
    const clock = new ManualClock();
    const rig = await Rig.start({ clock, config: 'checkpoints: {keep_days: 2}' });
    const old = (await rig.bash('echo a > a')).execution_id;
    clock.jump(1.5 * DAY_MS);
    const recent = (await rig.bash('echo b > b')).execution_id;
    clock.jump(DAY_MS);
    await rig.restart();
    clock.advance(FIRST_UPKEEP_MS);
    expect((await rig.operator('changes.get', { id: old })).missing).toContain('removed');
    expect((await rig.operator('changes.get', { id: recent })).changes).toHaveLength(1);
    clock.jump(DAY_MS);
    clock.advance(HOUR_MS);
    expect((await rig.operator('changes.get', { id: recent })).missing).toContain('removed');
  });

  it('is part of a clean-up, after a dry run', async () => {
    const { rig, run, report } = await start({ a: randomBytes(100_000) });
    const id = await run('rm a');
    const selection = { finished_before: Date.now() + 1 };
    const { checkpoints } = await rig.operator('storage.cleanup', selection);
    expect(checkpoints.actions).toBe(1);
    expect(checkpoints.bytes).toBeGreaterThan(90_000);
    expect((await report(id)).missing).toBeUndefined();
    await rig.operator('storage.cleanup', { ...selection, dry_run: false });
    expect((await report(id)).missing).toContain('removed');
  });

  it("lets a clean-up free a workspace's files once its last session has ended", async () => {
    const { rig, run } = await start({ a: randomBytes(100_000) });
    await run('touch b');
    const freed = async () =>
      (await rig.operator('storage.cleanup', { finished_before: Date.now() + 1 })).checkpoints
        .bytes;
    expect(await freed()).toBeLessThan(90_000);
    await rig.operator('sessions.close', { session_id: rig.sessionId });
    await expect.poll(freed).toBeGreaterThan(90_000);
  });

  it('is set aside when it is damaged, and recording begins again', async () => {
    const { rig, run, report, alerts } = await start();
    writeFiles(rig.places.state, { 'checkpoints/store.db': 'no database'.repeat(500) });
    const { execution_id, exit_code } = await rig.bash('touch a');
    expect(exit_code).toBe(0);
    await expect.poll(alerts).toContain('checkpoints-damaged');
    expect((await report(execution_id)).missing).toBeDefined();
    expect((await report(await run('rm a'))).counts.deleted).toBe(1);
  });
});
