import { expect, expectAccessible, screenshot, THEMES, test, useTheme } from './testing/fixtures';

test('each setting shows where its value came from, and follows the file', async ({
  stoppedApp: app,
}) => {
  app.env.WATCHDECK_TOOL_TIMEOUT_MAX_SECONDS = '300';
  app.configure('mode: sometimes\n');
  await app.launch();
  const { page } = app;
  const row = (key: string) => page.getByRole('row', { name: new RegExp(`^${key} `) });
  await page.getByRole('button', { name: 'Settings' }).click();
  await expect(page.getByText('the settings are not known')).toBeVisible();
  await expect(row('shell_kind')).toHaveCount(0);
  await screenshot(page, 'settings-unknown');

  app.configure(
    'mode: Ask\nshell_kind: posix\nlimits:\n  processes: 500\nmax_running: 64\ntier:\noutput_quota_bytes: 20 GiB\n',
  );
  await expect(page.getByRole('table', { name: 'Shell tool' }).locator('tbody tr')).toHaveCount(7);
  await expect(row('shell_kind').getByRole('cell').last()).toContainText('config.yml');
  await expect(row('sync_timeout_max_seconds')).toContainText(
    /300Default: 120WATCHDECK_TOOL_TIMEOUT/,
  );
  await expect(row('command_policy')).toContainText('<redacted>');
  await expect(row('mode')).toContainText(/ask.*config.yml/);
  await expect(row('limits.processes')).toContainText(/500.*config.yml/);
  await expect(row('max_running')).toContainText(/64.*config.yml/);
  await expect(row('output_quota_bytes')).toContainText('20 GiBDefault: 10 GiB');
  await expect(row('tier')).toContainText(/workspace-write.*default/);
  await expectAccessible(page);
  for (const theme of THEMES) {
    await useTheme(page, theme);
    await screenshot(page, `settings-${theme}`);
  }
  await app.resize(900, 600);
  await expect(row('mode')).toBeInViewport({ ratio: 1 });
  await screenshot(page, 'settings-narrow');
});
