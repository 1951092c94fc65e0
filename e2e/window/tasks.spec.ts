import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, screenshot, THEMES, test, useTheme } from './testing/fixtures';

test('the operator adds a task, runs it, changes it and removes it', async ({ app }) => {
  const { page } = app;
  const path = join(app.places.config, 'tasks.yml');
  await page.getByRole('button', { name: 'Tasks', exact: true }).click();
  await expect(page.getByText('No tasks yet')).toBeVisible();
  await expectAccessible(page);
  await screenshot(page, 'tasks-empty');

  await page.getByRole('button', { name: 'Add task' }).click();
  const dialog = page.getByRole('dialog');
  const textbox = (name: string) => dialog.getByRole('textbox', { name, exact: true });
  await textbox('Name').fill('report');
  await textbox('Command').fill('echo "sum=$((40 + 2))"');
  await dialog.getByRole('combobox', { name: 'Workspace' }).fill(app.workspace);
  await dialog.getByRole('combobox', { name: 'Runs' }).selectOption('At set times');
  await textbox('Cron schedule').fill('0 25 1 1 *');
  await dialog.getByLabel('Time zone').fill('Europe/Berlin');
  await dialog.getByRole('button', { name: 'Add task' }).click();
  await expect(dialog.getByRole('alert')).toContainText('hour: 25');
  await expectAccessible(page);
  await screenshot(page, 'tasks-add');
  await textbox('Cron schedule').fill('0 9 1 1 *');
  await textbox('Cron schedule').press('Enter');
  const row = page.getByRole('table', { name: 'Tasks' }).getByRole('row', { name: /report/ });
  await expect(row).toContainText(/\d{4}-\d\d-\d\d.*Europe\/Berlin.*never/);

  await page.getByRole('button', { name: 'Run report now' }).click();
  await expect(row).toContainText('Succeeded');
  await page.getByRole('button', { name: 'Open the run' }).click();
  await expect(page.getByText('sum=42')).toBeVisible();
  await expect(page.getByRole('navigation', { name: 'Sessions' })).not.toContainText(
    /report|Archived/,
  );
  await screenshot(page, 'tasks-run');

  await page.getByRole('button', { name: 'Tasks', exact: true }).click();
  const choose = async (item: string) => {
    await page.getByRole('button', { name: 'More for report' }).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await choose('Edit');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/command: .*/, 'command: date # mine'));
  await dialog.getByRole('combobox', { name: 'Tier' }).selectOption('read-only');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(row).toContainText(/read-only.*date/);
  expect(readFileSync(path, 'utf8')).toContain('date # mine');
  await choose('Disable');
  await expect(row).toContainText('Disabled');
  await choose('Enable');
  await expect(row).not.toContainText('Disabled');
  await choose('Remove');
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('No tasks yet')).toBeVisible();
});

test('each task shows its next run, its past runs and why a slot got none', async ({ app }) => {
  const { page, workspace } = app;
  const session = await app.session({ name: 'payments' });
  for (const task of [
    { name: 'mirror', command: 'sleep 600', every: '1s', timeout: '1h' },
    { name: 'licences-opensource-task', command: 'touch NOTICE', every: '1d' },
    { name: 'fetch', command: 'git fetch --all --prune', network: true, every: '2h' },
    {
      name: 'triage',
      agent: 'codex',
      prompt: 'Sort the new issues by area. '.repeat(9),
      cron: '30 8 * * mon-fri',
      timezone: 'America/New_York',
      enabled: false,
    },
    { name: 'stand-up', session, message: 'Sum up what is left to do.' },
  ] as const) {
    await app.call('tasks.add', { workspace, ...task });
  }
  for (const name of ['licences-opensource-task', 'fetch', 'stand-up']) {
    await app.call('tasks.run', { name });
  }
  await page.getByRole('button', { name: 'Tasks', exact: true }).click();
  const rows = page.getByRole('table', { name: 'Tasks' }).locator('tbody tr');
  await expect(rows).toHaveText([
    /Every 1s.*Running.*Skipped: The previous run was still going/,
    /read-only.*Failed, exit 1/,
    /Needs approval/,
    /Disabled.*never/,
    /When you ask.*Succeeded/,
  ]);
  await expect(page.getByRole('table', { name: 'Runs of mirror' })).toContainText(
    'Every slot since',
  );
  await expectAccessible(page);
  for (const theme of THEMES) {
    await useTheme(page, theme);
    await screenshot(page, `tasks-${theme}`);
  }
  await app.resize(900, 600);
  await expect(page.getByRole('button', { name: 'More for mirror' })).toBeInViewport({ ratio: 1 });
  const longName = page.getByRole('button', { name: 'licences-opensource-task', exact: true });
  expect(await longName.evaluate((name) => name.scrollWidth - name.clientWidth)).toBe(0);
  await screenshot(page, 'tasks-narrow');

  await longName.press('Enter');
  await expect(page.getByText('from the pattern *-opensource-task')).toBeVisible();
  await page.getByRole('button', { name: 'Stop fetch' }).click();
  await expect(rows.nth(2)).toContainText('Stopped');
  writeFileSync(join(app.places.config, 'tasks.yml'), 'tasks:\n  - name: x\n    every: often\n');
  await expect(page.getByText('tasks.yml, line 3').first()).toBeVisible();
  await expect(page.getByText('These are the tasks of its last good version')).toBeVisible();
  await expect(rows).toHaveCount(5);
  await screenshot(page, 'tasks-invalid');
});

test('a rename shows the tier that it gives, and a wider one must be confirmed', async ({
  app,
}) => {
  const { page, workspace } = app;
  await app.call('tasks.add', { name: 'scan-opensource-task', workspace, command: 'true' });
  await page.getByRole('button', { name: 'Tasks', exact: true }).click();
  await page.getByRole('button', { name: 'More for scan-opensource-task' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Runs as read-only, by the pattern');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('scan');
  await expect(dialog).toContainText('Runs as workspace-write, by the default');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('alert')).toContainText('widens the task');
  await screenshot(page, 'tasks-widening');
  await dialog.getByRole('checkbox', { name: /Widen this task/ }).check();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('button', { name: 'More for scan', exact: true })).toBeVisible();
});
