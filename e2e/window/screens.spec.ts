import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { configPath, tasksPath } from '../../electron/supervisor/base/config/config-path';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { gate, shareStage } from './testing/stage';

const shared = shareStage();

for (const [place, table] of [
  ['Processes', 'Processes'],
  ['Sessions', 'Processes of this session'],
]) {
  test(`on ${place}, Stop stops what it showed, whatever ends or arrives meanwhile`, async () => {
    const stage = shared();
    const agent = await stage.watch(`held-${place}`);
    await agent.background(gate('first'));
    const target = await agent.background('echo early; echo the last line; sleep 601');
    await agent.background('sleep 602');
    await stage.button(place).click();
    const rows = stage.page.getByRole('table', { name: table, exact: true }).getByRole('row');
    await expect(rows.filter({ hasText: 'sleep 602' })).toBeVisible();
    await rows.filter({ hasText: 'sleep 601' }).getByRole('button', { name: 'Stop' }).hover();

    stage.release(agent, 'first');
    await expect(rows.filter({ hasText: 'first' })).toContainText('ended');
    await agent.background('sleep 603');
    await expect(stage.button('Show 1 new')).toBeVisible();
    await screenshot(stage.page, `held-${place}`);
    await stage.page.mouse.down();
    await stage.page.mouse.up();
    const commands = async () =>
      (await stage.call('executions.live', {})).map(({ command }) => command);
    await expect.poll(commands).toEqual(['sleep 602', 'sleep 603']);
    await stage.page.mouse.move(0, 0);
    await expect(rows.filter({ hasText: target.execution_id })).toHaveCount(0);
    await expect(rows.filter({ hasText: 'sleep 603' })).toBeVisible();
  });
}

test('Processes groups by session, and shows last lines and a whole count when narrow', async () => {
  const stage = shared();
  const [one, other] = [
    await SocketAgent.start(stage, 'api'),
    await SocketAgent.start(stage, 'web'),
  ];
  await one.background(String.raw`printf 'a\n\e[32mready\e[0m on %s\n' 3000; sleep 600`);
  await other.call('Monitor', { command: 'seq 12; sleep 600', description: 'errors '.repeat(20) });
  await one.background('sleep 604');
  await stage.button('Processes').click();
  const rows = stage.page.getByRole('table', { name: 'Processes' }).locator('tbody tr');
  await expect(rows).toHaveText([/^api/, /ready on 3000/, /sleep 604/, /^web/, /12 events/]);
  await expectAccessible(stage.page, (theme) => screenshot(stage.page, `grouped-${theme}`));
  await stage.resize(900, 600);
  await expect(rows.getByText('12 events').filter({ visible: true })).toBeInViewport({ ratio: 1 });
  await screenshot(stage.page, 'grouped-narrow');
  await stage.resize(1440, 900);
});

test('a terminal that waits for a password is in the inbox, and opens beside another and the dock', async () => {
  const stage = shared();
  const agent = await stage.watch('login');
  await agent.background('cat', { tty: true });
  await stage.button('Terminal').last().click();
  await stage.page.mouse.move(0, 0);
  await agent.background('read -rsp "Password: " word; echo "got ${#word}"; sleep 600', {
    tty: true,
  });
  await expect(stage.cards).toContainText(/A terminal waits for input.*Password:/);
  await screenshot(stage.page, 'terminal-item');
  await stage.button('Open the terminal').click();
  await stage.page.mouse.move(0, 0);
  const terminal = stage.page.getByRole('region', { name: 'Terminal' });
  await expect(terminal.locator('.xterm-rows')).toContainText('Password:');
  await stage.page.keyboard.type('made-up\n');
  await expect(terminal).toContainText('got 7');
  await stage.page.mouse.move(0, 0);
  await expect(stage.inbox).toContainText('Nothing needs you');
  await expect(stage.page.getByRole('region', { name: 'Background work' })).toBeVisible();
  await expect(terminal.getByRole('navigation').getByRole('button')).toHaveCount(2);
  await screenshot(stage.page, 'two-terminals');
  await stage.button('Close the terminal').click();
  await expect(terminal).not.toContainText('got 7');
  await stage.button('Close the terminal').click();
  await expect(terminal).toBeHidden();
});

test('a rehearsed commit is told as one, and moves nothing in a small window', async () => {
  const stage = shared();
  await stage.resize(900, 600);
  const agent = await stage.watch('commit');
  const script =
    'git init -qb refunds; git config user.name T; git config user.email t@example.com; touch a; git add a';
  execFileSync('sh', ['-ec', script], { cwd: agent.session.workspace, env: stage.env });
  void agent.ask('git commit -m "Round up"', {});
  const places = () =>
    Promise.all([
      stage.button('Allow once').boundingBox(),
      stage.cards.getByText('Folder').boundingBox(),
    ]);
  const before = await places();
  await stage.button('Rehearse').click();
  const evidence = stage.cards.getByRole('region', { name: 'Rehearsal' });
  await expect(evidence).toContainText('Makes the commit "Round up" on refunds.');
  await expect(evidence.getByRole('listitem')).toHaveCount(0);
  await expect(evidence.getByText('moves a branch')).toBeInViewport();
  expect(await places()).toEqual(before);
  await screenshot(stage.page, 'rehearsal-narrow');
  await stage.resize(1440, 900);
});

test('a setting is changed in the window, and the file keeps its comments', async () => {
  const stage = shared();
  const file = () => readFileSync(configPath(stage.places), 'utf8');
  stage.configure('# Mine.\nmax_running: 8 # enough\nlimits:\n');
  await stage.button('Settings').click();
  const row = (key: string) => stage.page.getByRole('row', { name: new RegExp(`^${key} `) });
  await expect(row('mode')).toContainText('Reaches only new sessions');
  await expect(stage.button('Edit in the file: rules.deny')).toBeVisible();
  await expect(row('max_running')).toContainText('config.yml');
  await stage.button('Change: max_running').click();
  await stage.dialog.getByRole('textbox').fill('many');
  await stage.button('Save').click();
  await expect(stage.dialog.getByRole('alert')).toContainText('max_running');
  await screenshot(stage.page, 'setting-refused');
  await stage.dialog.getByRole('textbox').fill('12');
  await stage.button('Save').click();
  await stage.button('Change: limits.processes').click();
  await stage.dialog.getByRole('textbox').fill('900');
  await stage.button('Save').click();
  await expect(row('limits.processes')).toContainText('900');
  expect(file()).toBe('# Mine.\nmax_running: 12 # enough\nlimits:\n  processes: 900\n');

  stage.configure('mode: sometimes\n');
  await expect(stage.page.getByRole('main').getByRole('alert')).toContainText(
    /line 1.*stays in force/,
  );
  await screenshot(stage.page, 'settings-invalid');
  stage.configure('');
  await expect(stage.page.getByRole('main').getByRole('alert')).toBeHidden();
});

test('a rule that would miss further words offers the form with a star', async () => {
  const stage = shared();
  await stage.button('Permissions').click();
  await stage.button(/^Add (a )?rule/).click();
  await stage.dialog.getByRole('textbox').fill('sudo');
  await stage.button('Add the *').click();
  await expect(stage.dialog.getByRole('textbox')).toHaveValue('sudo *');
  await expect(stage.button('Add the *')).toBeHidden();
  await stage.button('Cancel').click();
});

test("a task's output and grants are on its screen, and History counts and cleans its runs as one", async () => {
  const stage = shared();
  const task = `{name: tally, workspace: ${stage.workspace}, command: echo sum=$((40 + 2))}`;
  writeFileSync(tasksPath(stage.places), `tasks:\n  - ${task}\n`);
  await expect(() => stage.call('tasks.run', { name: 'tally', wait: true })).toPass();
  await stage.call('tasks.run', { name: 'tally', wait: true });
  await stage.button('Tasks').click();
  const details = stage.page.getByRole('region', { name: 'About tally' });
  await expect(details).toContainText(/Grantsnone.*sum=42/s);
  await screenshot(stage.page, 'task-output');

  await stage.button('History').click();
  const filter = (name: string) => stage.page.getByRole('combobox', { name });
  const count = stage.page.getByRole('note', { name: 'Executions found' });
  await expect(filter('Session').getByRole('option', { name: /tally/ })).toHaveCount(1);
  await filter('Session').selectOption('Task tally');
  await expect(count).toHaveText('2 executions');
  await filter('Time').selectOption('Between dates…');
  await stage.page.getByLabel('From', { exact: true }).fill('2020-01-01');
  await stage.page.getByLabel('To', { exact: true }).fill('2020-01-31');
  await expect(count).toHaveText('0 executions');
  await stage.page.getByLabel('To', { exact: true }).fill('');
  await expect(count).toHaveText('2 executions');
  await expectAccessible(stage.page, (theme) => screenshot(stage.page, `history-dates-${theme}`));
  await stage.button('Clean up…').click();
  await stage.dialog.getByRole('combobox').selectOption('At any time');
  await expect(stage.dialog.getByRole('status')).toContainText('2 executions');
  await stage.button('Cancel').click();
});
