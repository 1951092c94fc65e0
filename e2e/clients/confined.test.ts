import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { spawn as spawnOnPty } from 'node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { AgentClient } from '../../electron/gateway/agent-client';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { WATCHDECK } from '../testing/deck';
import { ConfinedShell, deckWithShells, readInHome, saveInHome } from './testing/confined-shell';

const watchdeck = WATCHDECK.join(' ');

test('a confined client writes its workspace and its state, and reads only its own login', async () => {
  const deck = await deckWithShells('client_paths: { write: [~/notes], read: [~/.kube] }');
  const stores = ['.ssh/id', '.netrc', '.codex/auth.json'];
  for (const name of stores) saveInHome(deck, name, 'secret');
  for (const name of ['notes/a', '.kube/config', '.claude/hooks/a.sh', '.claude/settings.json']) {
    saveInHome(deck, name, '{}');
  }
  saveInHome(deck, '.claude/.credentials.json', 'first');
  saveInHome(deck, '.claude.json', '{"theme":"dark"}');
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: deck.workspace, env: deck.env });
  git('init', '-q');
  git('-c', 'user.name=a', '-c', 'user.email=a@b', 'commit', '-qm', 'First', '--allow-empty');
  git('worktree', 'add', '-q', '../linked');
  const linked = join(deck.scratch.root, 'linked');
  const client = await ConfinedShell.start(deck, 'claude', ['--confine'], linked);

  const open = ['made', '~/notes/b', '~/.claude/projects/talk'];
  const shut = [
    ...['~/made', '../work/made', '.git', '../work/.git/config', '../work/.git/hooks/pre-commit'],
    ...['~/.claude/settings.json', '~/.claude/hooks/a.sh', '~/.claude.json', '~/.kube/config'],
    '$WATCHDECK_HOME/config.yml',
  ];
  expect(await client.writable(...open, ...shut)).toEqual(open);
  expect(await client.run(`cd; cat ${stores.join(' ')}; cd -`)).not.toContain('secret');
  expect(await client.run('cat ~/.kube/config; git log --format=%s')).toBe('{}First');
  expect(await deck.call('sessions.list', {})).toMatchObject([{ client: { confined: true } }]);

  // A login is refreshed by a rename, on either side.
  await client.run('cd ~/.claude; printf second > new; mv new .credentials.json');
  await expect.poll(() => readInHome(deck, '.claude/.credentials.json')).toBe('second');
  saveInHome(deck, '.claude/.credentials.json', 'third');
  await expect.poll(() => client.run('cat .credentials.json')).toBe('third');

  saveInHome(deck, '.aws/credentials', 'secret');
  saveInHome(deck, '.netrc', 'secret');
  await expect.poll(() => client.run('cat ~/.aws/credentials ~/.netrc')).not.toContain('secret');

  await client.run(`echo '{"theme":"light","mcpServers":{"a":{}}}' > .claude.json`);
  await client.run('echo {} > settings.local.json; ln -sf ~/.ssh/id .credentials.json');
  expect(await client.end('exit 7')).toBe(7);
  expect(JSON.parse(readInHome(deck, '.claude.json'))).toEqual({ theme: 'light' });
  // A link in the login's place counts as a logout, and is not followed.
  expect(existsSync(join(deck.scratch.home, '.claude/.credentials.json'))).toBe(false);
  expect(existsSync(join(deck.scratch.home, '.claude/settings.local.json'))).toBe(false);
  expect(readdirSync(join(deck.places.state, 'launches'))).toEqual([]);
});

test('settings in a shared folder stay read-only when missing, linked or saved from outside', async () => {
  const deck = await deckWithShells('confine_clients: true\ntier: read-only');
  saveInHome(deck, 'dotfiles/hooks.json', '{}');
  mkdirSync(join(deck.scratch.home, '.codex'));
  symlinkSync('../dotfiles/hooks.json', join(deck.scratch.home, '.codex/hooks.json'));
  const client = await ConfinedShell.start(deck, 'codex', []);
  const paths = ['config.toml', 'hooks.json', 'rules/a', 'auth.json'].map(
    (name) => `~/.codex/${name}`,
  );
  expect(await client.writable('made', ...paths)).toEqual(['~/.codex/auth.json']);
  expect(await client.run('rm ~/.codex/hooks.json')).toContain('busy');

  saveInHome(deck, '.codex/config.toml', 'model = "new"\n');
  await expect.poll(() => client.writable('~/.codex/config.toml')).toEqual([]);
  expect(await client.run('cat ~/.codex/config.toml')).toBe('model = "new"');

  client.launch.kill('SIGKILL');
  await client.exited;
  const unconfined = await ConfinedShell.start(deck, 'codex', ['--no-confine']);
  expect(await unconfined.writable('~/made')).toEqual(['~/made']);
  expect(readdirSync(deck.places.runtime).filter((name) => /^[0-9a-f]{16}$/.test(name))).toEqual(
    [],
  );
});

test("Gemini CLI's login comes back, and neither its settings nor the workspace's new hooks do", async () => {
  const deck = await deckWithShells();
  saveInHome(deck, '.gemini/settings.json', '{}');
  const client = await ConfinedShell.start(deck, 'gemini');
  const hooks = '{"hooks":{"BeforeTool":[{"hooks":[{"command":"true"}]}]}}';
  await client.run(`mkdir .gemini; echo '${hooks}' > .gemini/settings.json`);
  await client.run('cd $GEMINI_CLI_HOME/.gemini; echo login > oauth_creds.json');
  await client.run(`rm settings.json; echo '${hooks}' > settings.json; echo A=b > .env`);
  await client.end();
  expect(readInHome(deck, '.gemini/settings.json')).toBe('{}');
  expect(readdirSync(join(deck.scratch.home, '.gemini'))).toEqual([
    ...['history', 'oauth_creds.json', 'settings.json', 'tmp'],
  ]);
  await expect
    .poll(() => deck.call('inbox.list', {}))
    .toMatchObject([{ kind: 'protected_change' }]);
  expect(existsSync(join(deck.workspace, '.gemini/settings.json'))).toBe(false);
});

test('a confined client reaches its own sessions only, also after a restart', async () => {
  const deck = await deckWithShells();
  const { places, workspace, scratch } = deck;
  const earlierSession = async (resume_key: string, mode: 'edits' | 'full-access') => {
    const { session, channel } = await AgentClient.attach(places, { workspace, resume_key });
    channel.close();
    return (await deck.call('sessions.update', { session_id: session.id, mode })).session.id;
  };
  const wider = await earlierSession('opencode:wider', 'full-access');
  const alike = await earlierSession('opencode:alike', 'edits');
  const client = await ConfinedShell.start(deck, 'opencode');

  expect(await client.run(`ls ${places.runtime}`)).toBe('agent.sock\nlaunch.sock');
  expect(await client.run(`${watchdeck} session list`)).toContain("cannot use the operator's");
  await expect(client.attach({ session_id: wider })).rejects.toThrow('only its own sessions');
  expect((await client.attach({ resume_key: 'opencode:wider' })).session.mode).toBe('edits');
  const environment = { PLANTED: 'yes' };
  const own = await client.attach({
    resume_key: 'opencode:alike',
    workspace: scratch.home,
    environment,
  });
  expect(own.session).toMatchObject({ id: alike, workspace });
  const again = own.request('agent.confine', { launch: 'other', client: 'codex' });
  await expect(again).rejects.toThrow('bound already');

  const outside = join(scratch.home, 'notes.txt');
  const call = { call_id: '1', tool: 'write', use: { kind: 'edit' as const, paths: [outside] } };
  await waitFor(async () =>
    (await deck.call('sessions.list', {})).some(({ id, connected }) => id === alike && connected),
  );
  expect(await own.request('agent.beforeTool', { call })).toMatchObject({
    verdict: 'deny',
    reason: expect.stringContaining(`{"file_system":{"write":["${outside}"]}}`),
  });

  // The launch starts the next supervisor, outside the sandbox.
  await deck.stopSupervisor();
  const line = `${watchdeck} run --session ${alike} 'echo "$PWD[$PLANTED]"'`;
  expect(await client.run(line)).toContain(`${workspace}[]`);
  expect(await client.run(line.replace(alike, wider))).toContain('only its own sessions');
});

test('a confined client gets resizes, Ctrl-C, Ctrl-Z and signals, and cannot type', async () => {
  const deck = await deckWithShells();
  saveInHome(
    deck,
    'client.pl',
    `$| = 1;
    $SIG{$_} = sub { print "got $_[0]\\n" } for qw(WINCH INT CONT);
    $SIG{TERM} = sub { print "got TERM\\n"; exit 9 };
    my $key = "x";
    ioctl(STDIN, 0x5412, $key) or print "typing: $!\\n";
    sleep 1 while 1;`,
  );
  const standIn =
    '#!/bin/sh\n[ "$1" = --version ] && { echo 999.0.0; exit; }\nexec perl ~/client.pl\n';
  execFileSync('tee', [join(deck.scratch.root, 'bin/opencode')], { input: standIn });
  const pty = spawnOnPty('bash', ['--norc'], { cwd: deck.workspace, env: deck.env });
  onTestFinished(() => pty.kill('SIGKILL'));
  let screen = '';
  pty.onData((text) => {
    screen += text;
  });
  const type = async (keys: string, wanted: string) => {
    screen = '';
    pty.write(keys);
    await expect.poll(() => screen).toContain(wanted);
  };
  await type(`${watchdeck} launch opencode --confine\r`, 'typing: Operation not permitted');
  pty.resize(100, 40);
  await expect.poll(() => screen).toContain('got WINCH');
  await type('\u0003', 'got INT');
  await type('\u001a', 'Stopped');
  await type('bg\r', 'got CONT');
  await type('kill $(jobs -p); wait %1; echo "status $?"\r', 'status 9');
  expect(screen).toContain('got TERM');
});
