import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AgentClient } from '../../../gateway/agent-client';
import { Rig } from '../../../tools/testing/rig';
import { makeRepository, withStandInClient } from './testing/repository';

async function setUp() {
  const rig = await Rig.start();
  const run = makeRepository(rig.scratch);
  const { workspace } = rig.scratch;
  const defaults = {
    client: 'claude',
    workspace,
    confine: false,
    environment: withStandInClient(rig.scratch),
  } as const;
  const start = (options = {}) => rig.operator('agents.start', { ...defaults, ...options });
  const traces = async () => [
    run('git worktree list --porcelain; git branch'),
    existsSync(`${workspace}.worktrees`),
    (await rig.operator('sessions.list', {})).length,
    await rig.operator('worktrees.list', {}),
  ];
  return { rig, run, start, traces };
}

test('an agent gets a locked worktree with its included files, and no hook of the repository runs', async () => {
  const { rig, run, start } = await setUp();
  run(`printf '.env\nbuild/\n' > .gitignore; printf '.env\nnotes\n' > .worktreeinclude; git add .; git commit -qm Ignore
    echo A=1 > .env; mkdir build; touch build/out notes
    printf '#!/bin/sh\ntouch "$HOME/hook-ran"\n' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout
    git config branch.autoSetupMerge always`);
  const { workspace, session_id } = await start({
    worktree: 'fix/refunds',
    set_up: 'cp .env prepared; touch ~/outside || true',
  });
  expect(workspace).toBe(`${rig.scratch.workspace}.worktrees/fix-refunds`);
  await expect.poll(() => rig.supervisor.sessions.get(session_id).hosting?.state).toBe('running');
  expect(run('LC_ALL=C ls -A', workspace).split('\n')).toEqual([
    '.env',
    '.git',
    '.gitignore',
    '.worktreeinclude',
    'file',
    'prepared',
    '',
  ]);
  expect(run('git worktree list --porcelain')).toMatch(/branch refs\/heads\/fix\/refunds\nlocked/);
  expect(run('git config --get-regexp ^branch.fix || true')).toBe('');
  expect(
    ['hook-ran', 'outside'].filter((name) => existsSync(join(rig.scratch.home, name))),
  ).toEqual([]);
  expect((await rig.operator('history.list', { session_id })).executions).toMatchObject([
    { description: 'Set up', sandbox: { enforcement: 'full' } },
  ]);
  await rig.operator('sessions.close', { session_id });
  expect(run('git worktree list --porcelain')).not.toContain('locked');
});

test('a start that fails names the cause, and leaves nothing behind', async () => {
  const { rig, run, start, traces } = await setUp();
  run('git branch taken; git clone -q --bare . ../bare.git');
  const before = await traces();
  await expect(start({ client: 'codex' })).rejects.toThrow('Codex is not installed');
  await expect(start({ worktree: 'taken' })).rejects.toThrow('taken already exists');
  await expect(start({ worktree: '../a b' })).rejects.toThrow('not a name that git takes');
  await expect(start({ workspace: join(rig.scratch.root, 'bare.git') })).rejects.toThrow(
    'bare repository',
  );
  run('echo two > file');
  await expect(start()).rejects.toThrow('has uncommitted changes');
  writeFileSync(join(rig.scratch.home, 'client-is-broken'), '');
  await expect(start({ allow_dirty: true })).rejects.toThrow(
    /exited with status 3 as it started.*Invalid settings file/s,
  );
  expect(await traces()).toEqual(before);
});

test('a reply waits through a dialog and a draft, and its screen can be drawn anew', async () => {
  const { rig, start } = await setUp();
  const { workspace, session_id } = await start();
  const type = (chars: string) => rig.operator('agents.type', { session_id, chars });
  const screen = async () => atob((await rig.operator('agents.read', { session_id })).base64);
  const prompts = () =>
    existsSync(join(workspace, 'prompts')) && readFileSync(join(workspace, 'prompts'), 'utf8');
  await rig.operator('agents.resize', { session_id, columns: 70, rows: 20 });
  await expect.poll(screen).toContain('70 by 20');
  for (const mode of ['?1049h', '?2004h', '?1000h', '?1006h'])
    expect(await screen()).toContain(mode);

  await type('?');
  await expect.poll(screen).toContain('Delete everything');
  await rig.operator('agents.prompt', { session_id, text: 'Go on\u001b[201~' });
  expect(rig.supervisor.sessions.get(session_id).hosting?.waiting_replies).toHaveLength(1);
  await type('my draft');
  await expect.poll(screen).toContain('Delete everything');
  await type('?');
  await expect.poll(screen).toContain('my draft');
  await type('\r');
  await expect.poll(prompts).toBe('my draft\nGo on[201~\n');
  await expect
    .poll(() => rig.supervisor.sessions.get(session_id).hosting?.waiting_replies)
    .toEqual([]);

  await rig.restart();
  expect(rig.supervisor.sessions.get(session_id)).toMatchObject({
    hosting: { state: 'stopped' },
    agent_state: 'gone',
  });
  await expect(screen()).rejects.toThrow('Resume it');
});

test('a worktree is removed only once nothing runs there and its work has been shown', async () => {
  const { rig, run, start } = await setUp();
  run('git worktree add -q ../theirs');
  const { workspace: path, session_id } = await start({ worktree: 'work' });
  const remove = (digest?: string) => rig.operator('worktrees.remove', { path, digest });
  await expect(remove()).rejects.toThrow('still runs');
  await rig.operator('agents.stop', { session_id });
  await expect.poll(() => rig.supervisor.sessions.get(session_id).connected).toBe(false);
  await expect(
    rig.operator('worktrees.remove', { path: join(rig.scratch.root, 'theirs') }),
  ).rejects.toThrow('did not make');

  run('echo two > file; git commit -qam Second; echo three > file; touch new', path);
  await expect(remove()).rejects.toThrow('have not been shown');
  const shown = await rig.operator('worktrees.inspect', { path });
  expect(shown).toMatchObject({
    uncommitted: ['file'],
    untracked: ['new'],
    unpushed: [expect.stringMatching(/ Second$/)],
  });
  run('touch newer', path);
  await expect(remove(shown.digest)).rejects.toThrow('have not been shown');
  await remove((await rig.operator('worktrees.inspect', { path })).digest);
  expect([existsSync(path), run('git log -1 --format=%s work')]).toEqual([false, 'Second\n']);
  expect(rig.supervisor.sessions.isOpen(session_id)).toBe(false);
});

test('a stop in mid-turn interrupts the turn, and raises no alert', async () => {
  const { rig, start } = await setUp();
  const { workspace, session_id } = await start();
  const hook = await AgentClient.attach(rig.places, { workspace, session_id });
  await hook.request('agent.report', { report: { kind: 'prompt', text: 'Go' } });
  await rig.operator('agents.stop', { session_id });
  await expect.poll(() => rig.supervisor.sessions.get(session_id).agent_state).toBe('gone');
  expect(await rig.operator('inbox.list', {})).toEqual([]);
  const { events } = await rig.operator('sessions.transcript', { session_id });
  expect(events.at(-1).detail).toMatchObject({ kind: 'turn_end', ending: 'interrupted' });
});

test('the first prompt outlasts a set-up that fails', async () => {
  const { rig, start } = await setUp();
  const { workspace, session_id } = await start({ set_up: 'false', prompt: 'Round refunds' });
  await expect
    .poll(() => rig.operator('inbox.list', {}))
    .toMatchObject([{ text: expect.stringContaining('the agent was not started') }]);
  await rig.operator('agents.resume', { session_id });
  await expect.poll(() => readFileSync(join(workspace, 'prompts'), 'utf8')).toBe('Round refunds\n');
});

test("of two starts on one branch, the loser leaves the winner's worktree alone", async () => {
  const { start } = await setUp();
  const [first, second] = await Promise.allSettled([1, 2].map(() => start({ worktree: 'same' })));
  expect(second).toMatchObject({ reason: { message: expect.stringContaining('already exists') } });
  expect(first.status === 'fulfilled' && existsSync(first.value.workspace)).toBe(true);
});

test('a removal keeps the whole worktree, names what it cannot, and loses no commit', async () => {
  const { rig, run, start } = await setUp();
  run('mkdir app; touch app/main; git add .; git commit -qm App');
  const inner = join(rig.scratch.workspace, 'app');
  const { session_id } = await start({ workspace: inner, worktree: 'work', set_up: 'false' });
  await expect.poll(() => rig.supervisor.sessions.get(session_id).hosting?.state).toBe('stopped');
  const [{ path }] = await rig.operator('worktrees.list', {});
  run('git switch -q --detach; git commit -q --allow-empty -m Loose', path);
  run('echo mine > notes; truncate -s 11M large; git init -q nested', path);
  const remove = async () => {
    const { digest, not_kept } = await rig.operator('worktrees.inspect', { path });
    expect(not_kept).toEqual(['large', 'nested/']);
    return rig.operator('worktrees.remove', { path, digest });
  };
  await expect(remove()).rejects.toThrow('commits that are on no branch');
  run('git switch -qc saved', path);
  const { undo_id: id } = await remove();
  const { fingerprint } = await rig.operator('changes.plan_undo', { id });
  await rig.operator('changes.undo', { id, fingerprint });
  expect(readFileSync(join(path, 'notes'), 'utf8')).toBe('mine\n');
});
