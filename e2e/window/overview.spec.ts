import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { asking } from '../testing/agent';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { gate, type Stage, shareStage } from './testing/stage';

const shared = shareStage();
const CODEX = { name: 'Codex', own_shell: 'off', wake: 'push' } as const;

const tiles = (stage: Stage) =>
  stage.page.getByRole('list', { name: 'Agents' }).getByRole('button');
const tile = (stage: Stage, title: string) =>
  tiles(stage).filter({ has: stage.page.getByText(title, { exact: true }) });

/** A repository in `~/code/NAME`, with a linked worktree beside it for each branch. */
function repository(stage: Stage, name: string, ...branches: string[]) {
  const cwd = join(stage.scratch.home, 'code', name);
  mkdirSync(cwd, { recursive: true });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...words: string[]) =>
    execFileSync('git', [...identity, ...words], { cwd, env: stage.env, stdio: 'pipe' });
  git('init', '--initial-branch=main');
  git('commit', '--allow-empty', '-m', 'Start');
  for (const branch of branches) git('worktree', 'add', `../${branch}`, '-b', branch);
  return git;
}

test.afterEach(async () => {
  const stage = shared();
  await stage.call('system.pause', { paused: false });
  for (const { id } of await stage.call('sessions.list', {})) {
    await stage.call('sessions.close', { session_id: id });
  }
});

test('each agent has a tile that says what it does, and that keeps its place', async () => {
  const stage = shared();
  repository(stage, 'shop', 'refunds');
  const shop = await SocketAgent.start(stage, 'shop', { client: CODEX });
  const refunds = await SocketAgent.start(stage, 'refunds', { client: CODEX });
  await SocketAgent.start(stage, 'docs', { mode: 'full-access' });
  await stage.button('Overview').click();
  await expect(stage.page.getByRole('main')).toContainText('3 agentsin 2 repositories');
  const places = () =>
    Promise.all(['shop', 'refunds', 'docs'].map((name) => tile(stage, name).boundingBox()));
  const before = await places();

  await shop.bash('false');
  await shop.background(gate('done'));
  void refunds.ask('npm install', asking({ network: true }));
  await SocketAgent.start(stage, 'late');
  await expect(tile(stage, 'shop')).toContainText('until [ -e done ]');
  await expect(tile(stage, 'refunds')).toContainText(
    /Codex · shop · refunds.*waiting for you: npm install/,
  );
  await expect(tile(stage, 'docs')).toContainText('no sandbox');
  await expect(tile(stage, 'shop').getByRole('img')).toHaveAccessibleName(
    /^2 commands .* 1 failed$/,
  );
  await expect(tiles(stage)).toHaveCount(4);
  expect(await places()).toEqual(before);
  await expectAccessible(stage.page, (theme) => screenshot(stage.page, `overview-${theme}`));

  await expect(stage.sidebar.getByRole('heading', { level: 3 })).toHaveText([
    'shop',
    'docs',
    'late',
  ]);
  await expect(stage.sidebar.getByRole('img', { name: 'No sandbox' })).toHaveCount(1);
  await tile(stage, 'shop').focus();
  await stage.page.keyboard.press('ArrowDown');
  await stage.page.keyboard.press('Enter');
  await expect(stage.page.getByRole('heading', { level: 1 })).toHaveText('refunds');

  await stage.closeWindow();
  await stage.opensWindow(() => stage.runAgain());
  await expect(tiles(stage)).toHaveCount(4);
});

test("a click on an agent's tile or name opens what it waits for", async () => {
  const stage = shared();
  for (const [index, name] of ['early', 'later'].entries()) {
    const agent = await SocketAgent.start(stage, name);
    void agent.ask(`echo ${name}`, asking({ network: true }));
    await expect(stage.cards).toHaveCount(index + 1);
  }
  const open = stage.inbox.locator('article[data-open=true]');
  await stage.button('Overview').click();
  await tile(stage, 'later').click();
  await expect(open).toContainText('echo later');
  await stage.select('early');
  await expect(open).toContainText('echo early');
});

test('the sidebar marks what is unread, and puts a closed session away', async () => {
  const stage = shared();
  const other = await SocketAgent.start(stage, 'unseen');
  await stage.watch('seen');
  const unread = stage.sidebar.getByRole('img', { name: 'Unread' });
  await expect(unread).toHaveCount(0);
  await other.as('/root/tests').bash('true');
  await expect(unread).toHaveCount(1);
  await stage.select('unseen');
  await expect(unread).toHaveCount(0);
  await stage.call('sessions.close', { session_id: other.session.id });
  await expect(stage.sidebar).not.toContainText('unseen');
  await expect(stage.sidebar.getByRole('button', { name: /^Closed/ })).toBeVisible();
});

test('resuming all resumes a session that was paused by itself, and a pause shows everywhere', async () => {
  const stage = shared();
  const held = await SocketAgent.start(stage, 'held', { client: CODEX });
  const free = await SocketAgent.start(stage, 'free', { client: CODEX });
  await free.background('sleep 600');
  await stage.call('system.pause', { paused: true, session_id: held.session.id });
  const { execution_id } = await held.background('true');
  await stage.button('Overview').click();
  await expect(tile(stage, 'held')).toContainText('paused, 1 queued');
  await expect(stage.sidebar).toContainText('paused, 1 queued');
  // The second click lands on the Resume that the first one brings.
  await stage.button('Pause all').dblclick({ delay: 150 });
  await expect(tile(stage, 'free')).toContainText('paused: still running sleep 600');
  await stage.button('Resume all').click();
  await expect(tile(stage, 'held')).toContainText('idle');
  await expect
    .poll(() => stage.call('executions.get', { execution_id }))
    .toMatchObject({ execution: { exit_code: 0 } });
});

test('a widening names its session and is confirmed, and a tier can be unpinned', async () => {
  const stage = shared();
  const { session } = await stage.watch('guarded');
  const current = async () =>
    (await stage.call('sessions.list', {})).find(({ id }) => id === session.id);
  await stage.button('History').click();
  await stage.palette('/mode f');
  await stage.page.keyboard.press('Enter');
  await expect(stage.dialog).toContainText(/Give guarded more reach\?.*will run with no sandbox/);
  await screenshot(stage.page, 'widen');
  await stage.button('Cancel').click();
  expect(await current()).toMatchObject({ mode: 'edits' });

  await stage.palette('/tier');
  await stage.page.keyboard.press('Enter');
  await expect.poll(current).toMatchObject({ tier: 'read-only', tier_pinned: true });
  await stage.select('guarded');
  await stage.button('Tier: read-only, pinned').click();
  await stage.page.getByRole('menuitem', { name: /^Unpin/ }).click();
  await stage.button('Unpin').click();
  await expect.poll(current).toMatchObject({ tier: 'workspace-write', tier_pinned: false });
});

test('a card names the title, client and present branch, and one that destroys work says so', async () => {
  const stage = shared();
  const git = repository(stage, 'ledger');
  const agent = await stage.watch('ledger', { client: CODEX });
  git('switch', '-c', 'rounding');
  void agent.ask('git commit -m x', {});
  await expect(stage.cards).toContainText(/ledger · Codex · rounding/);
  void agent.ask('git reset --hard', {});
  await expect(stage.cards.last()).toContainText('Destroys uncommitted work');
  await expect(stage.cards.last()).toHaveAttribute('data-open', 'false');
  await expect(stage.cards.first()).not.toContainText('Destroys');
  await screenshot(stage.page, 'destructive-card');
});

test('an edited rule, a note and a half-filled dialog are kept', async () => {
  const stage = shared();
  const agent = await stage.watch('drafts');
  void agent.ask('curl --version', asking({ network: true }));
  await stage.button('Edit the rule').click();
  await stage.inbox.getByRole('textbox').fill('curl --version');
  void agent.ask('wget --version', asking({ network: true }));
  await stage.cards.last().getByRole('button', { name: /wget/ }).click();
  await stage.button('Deny with a note…').click();
  await stage.inbox.getByRole('textbox').fill('Use cu');
  await stage.cards.first().getByRole('button').click();
  await expect(stage.inbox.getByRole('textbox')).toHaveValue('curl --version');
  await stage.cards.last().getByRole('button').click();
  await expect(stage.inbox.getByRole('textbox')).toHaveValue('Use cu');

  await stage.sessionAction('Rename…');
  await stage.dialog.getByRole('textbox').fill('   ');
  await stage.page.keyboard.press('Enter');
  await expect(stage.dialog).toContainText('A name needs more than spaces.');
  await stage.page.mouse.click(5, 400);
  await expect(stage.dialog.getByRole('textbox')).toHaveValue('   ');
  await stage.page.keyboard.press('Escape');
});
