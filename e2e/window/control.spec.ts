import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tasksPath } from '../../electron/supervisor/base/config/config-path';
import { SocketAgent } from '../testing/socket-agent';
import { expect, screenshot, test } from './testing/fixtures';
import { BYPASS, shareStage } from './testing/stage';

const shared = shareStage();

test('a quiet monitor shows Watching, its expiry and its count, and redraws nothing', async () => {
  const stage = shared();
  const agent = await stage.watch('monitor');
  const command = 'echo a; echo b; sleep 600';
  const monitor = await agent.call('Monitor', { command, description: 'the log' });
  await expect(stage.header(monitor)).toContainText(
    /Watching: the log.*2 events · until \d\d:\d\d/,
  );
  await expect(stage.statusZone).toContainText(/Watching: the log · until \d\d:\d\d · 2 events/);
  await expect(stage.page.getByRole('row', { name: 'Watching: the log' })).toContainText(
    '2 events',
  );

  // Long enough for a ticker to show itself. The first stretch lets the last events land.
  const countChanges = () =>
    stage.page.evaluate(async () => {
      let changes = document.getAnimations().length;
      const everything = { subtree: true, childList: true, attributes: true, characterData: true };
      new MutationObserver(() => changes++).observe(document, everything);
      await new Promise((done) => setTimeout(done, 1500));
      return changes;
    });
  await expect.poll(countChanges).toBe(0);
});

test('/ps lists every session and owner, and interrupts, stops and opens', async () => {
  const stage = shared();
  const first = await stage.watch('first');
  const second = await SocketAgent.start(stage, 'second');
  const runs = [
    await first.background('sleep 601'),
    await second.as('/root/tests').background('sleep 602'),
    await second.background('sleep 603'),
  ];
  await expect(stage.statusZone).toContainText('3 running');
  await stage.palette('/ps');
  await stage.page.keyboard.press('Enter');
  const row = (name: string) => stage.page.getByRole('row', { name });
  await expect(row('sleep 602')).toContainText(/\/root\/tests.*confined/);
  await expect(stage.page.getByRole('table')).toContainText(/first.*601.*second.*602.*603/);

  await row('sleep 602').getByLabel('Interrupt').click();
  await stage.page.mouse.move(0, 0);
  await expect(row('sleep 602')).toBeHidden();
  await row('sleep 601').getByText('Stop').dblclick({ delay: 150 });
  await stage.page.mouse.move(0, 0);
  await expect(row('sleep 601')).toBeHidden();
  await expect(stage.statusZone).toContainText('1 running');
  await row('sleep 603').getByText('sleep 603').click();
  await expect(stage.header(runs[2])).toHaveAttribute('aria-expanded', 'true');
  await expect(stage.header(runs[1])).toContainText('interrupted');

  await stage.palette(`/stop ${runs[2].execution_id}`);
  await stage.page.keyboard.press('Enter');
  await expect(stage.header(runs[2])).toContainText('stopped');
  await expect(stage.statusZone).toContainText('no commands running');
});

test('Pause queues new commands, for one session or all, and Stop all ends everything', async () => {
  const stage = shared();
  const other = await SocketAgent.start(stage, 'unpaused');
  const agent = await stage.watch('brake');
  await stage.palette('/pause');
  await stage.page.keyboard.press('Enter');
  await expect(stage.page.getByText('This session is paused')).toBeVisible();
  await stage.palette('/pause');
  await expect(stage.dialog.getByRole('option', { selected: true })).toContainText('this session');
  await stage.page.keyboard.press('Escape');
  const held = await agent.background('sleep 600');
  await expect(stage.header(held)).toContainText('queued');
  expect(await other.bash('true')).toMatchObject({ exit_code: 0 });
  await screenshot(stage.page, 'paused');
  await stage.button('Resume').click();
  await expect(stage.header(held)).toContainText('running');

  await stage.palette('/pause all');
  await stage.page.keyboard.press('Enter');
  await expect(stage.page.getByText('This machine is paused')).toBeVisible();
  expect(await other.background('true')).toMatchObject({ state: 'queued' });
  await stage.palette('/stop all');
  await stage.page.keyboard.press('Enter');
  await expect(stage.dialog).toContainText('2 live executions');
  await stage.button('Stop all').click();
  await expect.poll(() => stage.call('executions.live', {})).toEqual([]);
  await stage.button('Resume').click();
  await expect(stage.page.getByText('This machine is paused')).toBeHidden();
});

test('tightening a session lists the commands that hold the older authority', async () => {
  const stage = shared();
  const agent = await stage.watch('tighten');
  const run = await agent.background('sleep 600');
  await expect(stage.header(run)).toContainText('running');
  await stage.button('Tier: workspace-write').click();
  await stage.page.getByRole('menuitemradio', { name: /^read-only/ }).click();
  await expect(stage.dialog.getByRole('row', { name: 'sleep 600' })).toBeVisible();
  await screenshot(stage.page, 'older-authority');
  await stage.button('Stop them').click();
  await expect(stage.header(run)).toContainText('stopped');
  await expect(stage.button('Tier: read-only, pinned')).toBeVisible();

  await stage.palette('/mode ask');
  await stage.page.keyboard.press('Enter');
  await stage.button('Mode: Ask').click();
  await stage.page.getByRole('menuitemradio', { name: /^Edits/ }).click();
  await stage.button('Change to Edits').click();
  await expect(stage.button('Mode: Edits')).toBeVisible();
});

test('a session shows its branch and client, and can be renamed, archived and found', async () => {
  const stage = shared();
  const folder = join(stage.scratch.home, 'code', 'repo');
  mkdirSync(folder, { recursive: true });
  execFileSync('git', ['init', '--quiet', '--initial-branch=refunds'], { cwd: folder });
  await stage.watch('repo', { client: { name: 'Codex', own_shell: 'off', wake: 'push' } });
  await expect(stage.page.getByRole('main')).toContainText('refunds');
  await expect(stage.sidebar).toContainText('repo refunds');
  await stage.button('About this session').click();
  await expect(stage.dialog).toContainText(/Codex.*off, so every command.*wakes it.*Withheld/);
  await stage.page.keyboard.press('Escape');

  await stage.sessionAction('Rename…');
  await stage.dialog.getByRole('textbox').fill('checkout');
  await stage.page.keyboard.press('Enter');
  await expect(stage.sidebar).toContainText('checkout');
  await stage.sessionAction('Archive');
  await expect(stage.sidebar).not.toContainText('checkout');
  await expect(stage.button('Archived · 1')).toBeVisible();

  const title = stage.page.getByRole('heading', { level: 1 });
  await stage.watch('another');
  await stage.palette('checko');
  await stage.page.keyboard.press('Enter');
  await expect(title).toHaveText('checkout');
  await stage.page.keyboard.press('Alt+ArrowDown');
  await expect(title).not.toHaveText('checkout');
  await stage.sidebar.press('ArrowDown');
  await expect(stage.sidebar.locator('[aria-current]')).toBeFocused();
});

test('a message reaches the agent, and shows in the transcript', async () => {
  const stage = shared();
  const agent = await stage.watch('mail');
  await stage.page.keyboard.press('ControlOrMeta+Shift+m');
  await stage.dialog.getByRole('textbox').fill('Skip the slow tests.');
  await stage.button('Send').click();
  await expect(stage.transcript).toContainText('Skip the slow tests.');
  expect((await agent.bash('true')).text).toContain('Skip the slow tests.');
});

test('an alert stays in the status zone until it is dismissed', async () => {
  const stage = shared();
  stage.configure('shell_kind: bogus');
  await stage.button(/^1 alert/).click();
  await expect(stage.dialog).toContainText('line 1: shell_kind');
  await screenshot(stage.page, 'alert');
  await stage.dialog.getByText('Dismiss').click();
  await expect(stage.statusZone).not.toContainText('alert');
});

test('an alert that needs a decision is in the inbox, and not in the status zone too', async () => {
  const stage = shared();
  const task = `{name: broken, workspace: ${stage.workspace}, every: 1s, command: exit 1}`;
  writeFileSync(tasksPath(stage.places), `tasks: [${task}]`);
  await expect(stage.inbox).toContainText('The last run of the task broken');
  await screenshot(stage.page, 'alert-in-inbox');
  await expect(stage.statusZone).not.toContainText('1 alert');
  writeFileSync(tasksPath(stage.places), '');
  await expect
    .poll(async () => JSON.stringify(await stage.call('tasks.list', {})))
    .not.toContain('broken');
  await expect.poll(() => stage.call('executions.live', {})).toEqual([]);
  for (const { id } of await stage.call('inbox.list', {}))
    await stage.call('inbox.dismiss', { id });
});

test.describe('the terminal', () => {
  async function openTerminal(name: string, command: string) {
    const stage = shared();
    const agent = await stage.watch(name);
    const run = await agent.background(command, { tty: true });
    await stage.button('Terminal').click();
    const terminal = stage.page.getByRole('region', { name: 'Terminal' });
    await expect(terminal.locator('.xterm-rows')).toContainText('ready');
    return { stage, agent, run, screen: terminal.locator('.xterm-rows') };
  }
  test.afterEach(async () => {
    await shared().button('Close the terminal').click();
    await expect(shared().page.getByRole('main')).toBeFocused();
  });

  test('takes keys and resizes, and what is typed with echo off is never kept', async () => {
    const script = `read -rsp 'ready ' word; echo "\${#word} letters"; while read -r; do stty size; done`;
    const { stage, agent, run, screen } = await openTerminal('typing', script);
    const { keyboard } = stage.page;
    await keyboard.type('marmalade\n');
    await expect(screen).toContainText('9 letters');

    const rowCount = () => screen.locator('> div').count();
    const small = await rowCount();
    await keyboard.press('Enter');
    await expect(screen).toContainText(new RegExp(`${small} \\d+`));
    await stage.button('Enlarge the terminal').click();
    await expect.poll(rowCount).toBeGreaterThan(small);
    await stage.page.locator('.xterm').click();
    await keyboard.press('Enter');
    await expect(screen).toContainText(new RegExp(`${await rowCount()} \\d+`));
    await keyboard.press('F6');
    await expect(stage.inbox).toBeFocused();

    const { execution_id } = run;
    const seen = [
      await agent.call('WriteStdin', { execution_id, yield_time_ms: 250 }),
      await stage.call('executions.toolRecords', { execution_id }),
      await stage.call('sessions.transcript', { session_id: agent.session.id }),
      await stage.call('output.preview', { execution_id }),
    ];
    expect(JSON.stringify(seen)).toContain('9 letters');
    expect(JSON.stringify(seen)).not.toContain('marmalade');
  });

  test("gives no second answer to a program's queries, makes no links and answers no card", async () => {
    const script = String.raw`stty -echo; printf '\033[6n'; read -rd R
      printf '\033]8;;http://localhost:1\007ready\033]8;;\007\n'; read -r rest; printf 'then [%q]' "$rest"`;
    const { stage, agent, screen } = await openTerminal('queries', script);
    await expect(screen.locator('[class*=underline]')).toHaveCount(0);
    void agent.ask('true', BYPASS);
    await expect(stage.button('Allow once')).toBeEnabled();
    await stage.page.keyboard.type('typed');
    await stage.page.keyboard.press('Control+Shift+Enter');
    await expect(screen).toContainText('then [typed]');
    expect(await stage.call('approvals.list', {})).toHaveLength(1);
  });
});
