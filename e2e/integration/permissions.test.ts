import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { warningsOf } from '@shared/display/card-warnings';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ON_AND_OFF } from '../../electron/supervisor/engine/sandbox/testing/world';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';

let deck: Deck;

function folder(name: string): string {
  const path = join(deck.scratch.root, name);
  mkdirSync(path, { recursive: true });
  return path;
}

async function agentIn(workspace: string, settings = {}) {
  const session = await deck.session({ workspace, ...settings });
  return { session, agent: await deck.agent({ session }) };
}

async function approving<Result>(call: Promise<Result>, choice = {}) {
  const card = await deck.nextCard();
  await deck.call('approvals.approve', { id: card.id, ...choice });
  return { card, result: await call };
}

async function denying<Result>(call: Promise<Result>, note?: string) {
  await deck.call('approvals.deny', { id: (await deck.nextCard()).id, note });
  return call;
}

describe.each(ON_AND_OFF)('with landlock: %s', (landlock) => {
  beforeAll(async () => {
    deck = await Deck.start(`landlock: ${landlock}`);
    const identity = '[user]\nname = Test\nemail = test@example.com\n';
    writeFileSync(join(deck.scratch.home, '.gitconfig'), identity);
  });
  afterAll(() => deck.dispose());

  test('rules are added, listed, explained and removed on the command line', async () => {
    const workspace = folder('rules');
    const { agent, session } = await agentIn(workspace, { mode: 'full-access' });
    const rule = await deck.json('rules', 'add', 'deny', 'touch *', '--workspace', workspace);
    const denied = await agent.bash('true && env A=1 /usr/bin/touch made');
    expect(denied).toMatchObject({ ending: 'denied', isError: true });
    expect(denied.text).toContain('`touch *`');
    expect(existsSync(join(workspace, 'made'))).toBe(false);

    expect(await deck.json('rules', 'list', '--session', session)).toMatchObject([
      { id: rule.id, action: 'deny', workspace, last_used_at: expect.any(Number) },
    ]);
    const explained = await deck.cli(['rules', 'explain', 'ls | xargs touch'], { cwd: workspace });
    expect(explained.stdout).toMatch(/^It would be denied.*\nls +yes +none/s);
    expect(await deck.json('rules', 'explain', 'touch a')).toMatchObject({ verdict: 'allow' });
    expect(await deck.cli(['rules', 'add', 'deny', 'touch*'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('whole last word'),
    });

    await deck.json('rules', 'remove', rule.id);
    expect(await agent.bash('touch made')).toMatchObject({ exit_code: 0 });
  });

  test('in ask, a remembered rule settles the other open cards, and no more', async () => {
    const { agent } = await agentIn(folder('asking'), { mode: 'ask' });
    expect(await agent.bash('ls | wc -l')).toMatchObject({ exit_code: 0 });
    const both = Promise.all([agent.bash('mkdir a'), agent.bash('CI=1 mkdir b 2>&1 | tail -5')]);
    await expect.poll(() => deck.call('approvals.list', {})).toHaveLength(2);
    const { result } = await approving(both, { scope: 'session' });
    expect(result).toMatchObject([{ exit_code: 0 }, { exit_code: 0 }]);
    const refused = await denying(agent.bash('PATH=. mkdir c'), 'Leave PATH alone.');
    expect(refused).toMatchObject({
      ending: 'denied',
      text: expect.stringContaining('Leave PATH alone.'),
    });
  });

  test('a remembered network grant reaches its command, and does not spread', async () => {
    const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const workspace = folder('network');
    const script = `fetch('${url}').then((reply) => reply.text()).then(console.log)`;
    for (const name of ['install.js', 'other.js']) writeFileSync(join(workspace, name), script);
    const { agent, session } = await agentIn(workspace);

    await approving(agent.bash('node install.js', asking({ network: true })), { scope: 'session' });
    const again = await agent.bash('node install.js --again | tail -1');
    expect(again).toMatchObject({ output: 'reached\n', sandbox: { network: true } });
    const spread = await agent.bash('node install.js; node other.js');
    expect(spread).toMatchObject({ outcome: 'failure', sandbox: { network: false } });

    const [profile] = await deck.call('rules.list', { session_id: session });
    await deck.call('rules.remove', { id: profile.id });
    expect(await agent.bash('node install.js')).toMatchObject({ outcome: 'failure' });
  });

  test('one card lets git commit in a clone and in its worktree, with its config read-only', async () => {
    const clone = folder('clone');
    const linked = join(deck.scratch.root, 'linked');
    const onHost = (...words: string[]) =>
      execFileSync('git', words, { cwd: clone, env: deck.env, stdio: 'pipe' }).toString();
    onHost('init', '-b', 'main');
    onHost('commit', '--allow-empty', '-m', 'First');
    onHost('worktree', 'add', linked);
    const { agent } = await agentIn(clone);
    const first = agent.bash('echo a > a && git add a && git commit -m Second');
    const { card, result } = await approving(first, { scope: 'workspace' });
    expect(card.remember?.profile).toBe('local git');
    expect(result).toMatchObject({ exit_code: 0, sandbox: { enforcement: 'full' } });

    const inWorktree = (await agentIn(linked)).agent;
    for (const command of [
      'echo b > b && git add b && git commit -m Third',
      'git rebase main && git switch -c topic && git branch spare',
      'echo c >> b && git stash && git stash pop',
    ]) {
      expect(await inWorktree.bash(command)).toMatchObject({ exit_code: 0 });
    }
    expect(await agent.bash('git merge topic')).toMatchObject({ exit_code: 0 });
    expect(onHost('log', '--format=%s')).toBe('Third\nSecond\nFirst\n');

    const config = readFileSync(join(clone, '.git/config'), 'utf8');
    const tampering = 'rmdir .git/hooks; echo x >> .git/config';
    const tampered = await approving(
      agent.bash(tampering, asking({ file_system: { write: [join(clone, '.git')] } })),
    );
    expect(tampered.result).toMatchObject({ outcome: 'failure' });
    expect(existsSync(join(clone, '.git/hooks'))).toBe(true);
    expect(readFileSync(join(clone, '.git/config'), 'utf8')).toBe(config);
  });

  test('sed -i fails on a file granted in place, and works on the folder that the card offers', async () => {
    const outside = folder('outside');
    const file = join(outside, 'settings');
    writeFileSync(file, 'a\n');
    const { agent } = await agentIn(folder('editing'));
    const edit = () =>
      agent.bash(`sed -i s/a/b/ ${file}`, asking({ file_system: { write: [file] } }));

    const { card, result } = await approving(edit());
    expect(warningsOf(card).join()).toContain('needs its folder');
    expect(result).toMatchObject({
      outcome: 'failure',
      hints: [{ text: expect.stringContaining(outside) }],
    });
    const retry = edit();
    const { id } = await deck.nextCard();
    expect((await deck.cli(['approve', id, '--tree', '.'])).stderr).toContain(`offers: ${outside}`);
    await deck.json('approve', id, '--tree', outside);
    expect(await retry).toMatchObject({ exit_code: 0, sandbox: { grants: [{ path: outside }] } });
    expect(readFileSync(file, 'utf8')).toBe('b\n');
  });
});

test.each(ON_AND_OFF)(
  'no stray file appears in the workspace during a command or after a crash (landlock: %s)',
  async (landlock) => {
    const crashing = await Deck.start(`landlock: ${landlock}`);
    onTestFinished(() => crashing.dispose());
    const onHost = (script: string) =>
      execFileSync('bash', ['-ec', script], {
        cwd: crashing.workspace,
        env: crashing.env,
      }).toString();
    onHost('git init -q');
    const strays = () => onHost('git status --porcelain; ls -A --ignore .git');
    const agent = await crashing.agent();
    const running = await agent.background('echo ready; sleep 600');
    await agent.pollUntil(running, (seen) => seen.output.includes('ready'));
    expect(strays()).toBe('');
    await agent.close();
    await crashing.stopSupervisor('SIGKILL');
    expect(strays()).toBe('');
  },
);

test.each(ON_AND_OFF)(
  'where bubblewrap fails, each mode does as it says, and doctor says why (landlock: %s)',
  async (landlock) => {
    const broken = new Deck();
    broken.configure(`landlock: ${landlock}`);
    onTestFinished(() => broken.dispose());
    const failing =
      "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2\nexit 1\n";
    writeFileSync(join(broken.scratch.home, 'bwrap'), failing, { mode: 0o755 });
    broken.env.PATH = `${broken.scratch.home}:${broken.env.PATH}`;
    await broken.serve();
    const session = await broken.session();
    const agent = await broken.agent({ session });
    expect(await agent.bash('echo a')).toMatchObject({
      ending: 'denied',
      text: expect.stringContaining('Confinement is unavailable'),
    });

    await broken.call('sessions.update', { session_id: session, mode: 'ask' });
    const scanned = await agent.bash('echo a | tee ../outside');
    expect(scanned.text).toContain('⛔ [sandbox:workspace-write]');
    expect(scanned.sandbox.enforcement).toBe('partial');
    expect(existsSync(join(broken.scratch.root, 'outside'))).toBe(false);
    const asked = agent.bash("echo 'a > b'");
    await broken.call('approvals.approve', { id: (await broken.nextCard()).id });
    expect(await asked).toMatchObject({ output: 'a > b\n', sandbox: { enforcement: 'partial' } });

    await broken.call('sessions.update', { session_id: session, mode: 'full-access' });
    expect(await agent.bash('echo a')).toMatchObject({
      exit_code: 0,
      sandbox: { enforcement: 'none' },
    });

    expect((await broken.json('doctor')).checks).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          status: 'error',
          detail: expect.stringContaining('RTM_NEWADDR'),
          fix: expect.stringContaining('apparmor'),
        }),
        expect.objectContaining({ name: 'process limit', status: 'warning' }),
        expect.objectContaining({ name: 'memory limit', status: 'warning' }),
      ]),
    );
  },
);
