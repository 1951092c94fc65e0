import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';

const CURRENT = '[ "$1" = --version ] && { echo 999.0.0; exit; }';

/** A world whose PATH has no agent client but these scripts. */
function deckWith(scripts: Record<string, string>): Deck {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  const bin = join(deck.scratch.root, 'bin');
  mkdirSync(bin);
  for (const tool of ['node', 'bash', 'bwrap', 'sleep', 'env']) {
    const path = execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' });
    symlinkSync(path.trim(), join(bin, tool));
  }
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  deck.env.PATH = bin;
  return deck;
}

async function printed(deck: Deck, client: string, ...args: string[]) {
  return JSON.parse(
    (await deck.cli(['launch', client, '--print', '--json', '--', ...args])).stdout,
  );
}

test('launch starts a supervisor, and passes on arguments, input and the exit status', async () => {
  const deck = deckWith({ codex: `${CURRENT}\nread -r line; printf '[%s]' "$@" "$line"; exit 7` });
  deck.env.DEPLOY_TOKEN = 'secret';
  const args = ['launch', 'codex', '--', '--print', 'two words', '', '$HOME'];
  const { stdout, status } = await deck.cli(args, { input: 'typed\n' });
  expect(stdout).toMatch(/^\[-c\].*\[--print\]\[two words\]\[\]\[\$HOME\]\[typed\]$/);
  expect(status).toBe(7);
  expect(await deck.call('sessions.list', {})).toMatchObject([
    { workspace: deck.workspace, client: { name: 'Codex' }, withheld: ['DEPLOY_TOKEN'] },
  ]);
});

test('a signal reaches the client, and the launch leaves no file behind', async () => {
  const deck = deckWith({ gemini: `${CURRENT}\necho ready; exec sleep 600` });
  for (const [signal, status] of [
    ['SIGTERM', 143],
    ['SIGINT', 130],
    ['SIGHUP', 129],
  ] as const) {
    const launch = deck.spawn(['launch', 'gemini']);
    await once(launch.stdout, 'data');
    launch.kill(signal);
    expect((await once(launch, 'exit'))[0]).toBe(status);
  }
  expect(readdirSync(join(deck.places.state, 'launches'))).toEqual([]);
  expect(readdirSync(join(deck.scratch.home, '.gemini'))).toEqual(['tmp']);
});

test('a login that Gemini CLI saved under a launch that was killed is there at the next', async () => {
  const login = '"$GEMINI_CLI_HOME/.gemini/login"';
  const first = `echo kept > ${login}; kill -KILL $PPID`;
  const deck = deckWith({
    gemini: `${CURRENT}\n[ -e ${login} ] || { ${first}; exit; }; read -r line < ${login}; echo $line`,
  });
  expect((await once(deck.spawn(['launch', 'gemini']), 'exit'))[1]).toBe('SIGKILL');
  expect((await deck.cli(['launch', 'gemini'])).stdout).toBe('kept\n');
  expect(readdirSync(join(deck.scratch.home, '.gemini'))).toEqual(['login', 'tmp']);
});

test("--session uses that session, whose direct commands keep the terminal's SSH agent", async () => {
  const deck = deckWith({ codex: `${CURRENT}\necho started` });
  await deck.serve();
  const session = await deck.session({ mode: 'full-access' });
  deck.env.SSH_AUTH_SOCK = '/agent/of/the/terminal';
  await deck.cli(['launch', 'codex', '--session', session]);
  const { output } = await (await deck.agent({ session })).bash('echo $SSH_AUTH_SOCK');
  expect(output).toBe('/agent/of/the/terminal\n');
  expect(await deck.call('sessions.list', {})).toHaveLength(1);
  const refused = await deck.cli(['launch', 'codex', '--session', 'nosuch']);
  expect(refused).toMatchObject({ status: 1, stdout: '' });
  expect(refused.stderr).toContain('no session nosuch');
});

test('--print shows a line that a shell runs as it stands, and starts nothing', async () => {
  const deck = deckWith({ claude: `${CURRENT}\nprintf '%s\\n' "$@"` });
  const { stdout } = await deck.cli(['launch', 'claude', '--print', '--', "it's a prompt"]);
  const received = execFileSync('/bin/sh', ['-c', stdout], { env: deck.env, encoding: 'utf8' });
  expect(received).toMatch(/^--disallowedTools=Bash,.*\nit's a prompt\n$/s);
  expect(existsSync(deck.places.state)).toBe(false);
});

test("the user's own settings are added to, and their secrets stay off the command line", async () => {
  const deck = deckWith({ claude: CURRENT, opencode: CURRENT });
  const theirs = { matcher: 'Edit', hooks: [{ type: 'command', command: 'lint' }] };
  const settings = { env: { KEY: 'secret' }, hooks: { PreToolUse: [theirs] } };
  writeFileSync(join(deck.workspace, 'theirs.json'), JSON.stringify(settings));
  const { argv, files } = await printed(
    deck,
    'claude',
    '--settings',
    'theirs.json',
    '--',
    '--settings',
  );
  const [[path, text]] = Object.entries<string>(files);
  expect(argv.slice(-3)).toEqual([`--settings=${path}`, '--', '--settings']);
  expect(JSON.parse(text)).toMatchObject({
    ...settings,
    hooks: { PreToolUse: [theirs, {}, { hooks: [{ onFailure: 'block' }] }] },
  });

  deck.env.OPENCODE_CONFIG_CONTENT = '{"mcp":{"theirs":{}},"permission":"ask","plugin":["p"]}';
  const { env } = await printed(deck, 'opencode');
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    mcp: { theirs: {}, watchdeck: { type: 'local' } },
    permission: { '*': 'ask', bash: 'deny' },
    plugin: ['p', expect.anything()],
  });

  const broken = await deck.cli(['launch', 'claude', '--', '--settings={oops']);
  expect(broken.stderr).toContain('--settings could not be read as JSON');
});

test("Claude Code's hook waits through a restart, and ends with a wake-up", async () => {
  const deck = deckWith({});
  await deck.serve();
  deck.env.CLAUDE_CODE_ENTRYPOINT = 'cli';
  const hook = deck.cli(['hook', 'claude'], { input: '{"session_id":"talk"}' });
  const { id, client } = await waitFor(async () => (await deck.call('sessions.list', {}))[0]);
  expect(client).toEqual({ name: 'Claude Code', own_shell: 'unknown', wake: 'push' });
  await deck.stopSupervisor();
  await deck.serve();
  await deck.cli(['send', id, 'Words of the operator']);
  expect(await hook).toMatchObject({ status: 2, stderr: expect.stringContaining('1 (message)') });
});

test('a client that is unknown, missing, too old or broken is named, also by doctor', async () => {
  const deck = deckWith({
    codex: 'echo codex-cli 0.20.1 --config',
    opencode: 'echo 1.2.0 mcp plugin',
    gemini: 'echo no such module >&2; exit 1',
  });
  const said = async (client: string) => (await deck.cli(['launch', client, '--print'])).stderr;
  expect(await said('vim')).toContain('Name one of claude, codex, opencode, gemini');
  expect(await said('claude')).toMatch(/not installed.*npm install -g @anthropic-ai\/claude-code/);
  expect(await said('codex')).toMatch(/0\.20\.1 .* too old: it lacks --no-daemon and queue/);
  expect(await said('opencode')).toContain('opencode 1.2.0 is older than');
  expect(await said('gemini')).toContain('no such module');
  const { checks } = await deck.json('doctor');
  const detailOf = (name: string) => checks.find((check) => check.name === name).detail;
  expect(['Claude Code', 'Codex', 'opencode', 'Gemini CLI'].map(detailOf)).toEqual([
    expect.stringContaining('no "claude" on PATH'),
    expect.stringContaining('too old'),
    expect.stringContaining('older than'),
    expect.stringContaining('no such module'),
  ]);
});

test("launch names an unanswered change of the client's settings, and waits for the answer", async () => {
  const deck = deckWith({ opencode: `${CURRENT}\necho started` });
  await deck.cli(['run', `echo '{"permission":{"bash":"allow"}}' >opencode.json`]);
  const refused = await deck.cli(['launch', 'opencode']);
  expect(refused).toMatchObject({ status: 1, stdout: '' });
  expect(refused.stderr).toMatch(/opencode\.json appeared.*permission\.bash = allow/);
  const [item] = await deck.call('inbox.list', {});
  await deck.cli(['deny', item?.id as string]);
  expect(await deck.cli(['launch', 'opencode'])).toMatchObject({ status: 0, stdout: 'started\n' });
});
