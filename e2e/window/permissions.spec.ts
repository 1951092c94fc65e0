import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentClient } from '../../electron/gateway/agent-client';
import { asking } from '../testing/agent';
import { expect, expectAccessible, screenshot, THEMES, test, useTheme } from './testing/fixtures';

test('the operator adds a rule, tries a command against it, and revokes it', async ({ app }) => {
  const { page } = app;
  const agent = await app.agent({ session: await app.session() });
  await page.getByRole('button', { name: 'Permissions', exact: true }).click();
  await expect(page.getByText('No rules yet')).toBeVisible();

  await page.getByRole('button', { name: 'Add rule' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Pattern').fill('touch*');
  await dialog.getByLabel('Action').selectOption('Deny');
  await dialog.getByLabel('Pattern').press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('whole last word');
  await expectAccessible(page);
  await screenshot(page, 'permissions-add');
  await dialog.getByLabel('Pattern').fill('touch *');
  await dialog.getByRole('button', { name: 'Add rule' }).click();
  const row = page.getByRole('row', { name: /touch \*/ });
  await expect(row).toContainText(/Deny.*Everywhere.*added by hand.*never/);

  await page.getByLabel('Command to try').fill('ls && env touch a');
  await page.getByRole('button', { name: 'Explain' }).click();
  await expect(page.getByText('It would be denied')).toBeVisible();
  expect(await agent.bash('touch a')).toMatchObject({ ending: 'denied' });
  await expect(row).toContainText('ago');

  await row.getByRole('button', { name: 'Revoke' }).click();
  await dialog.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('It would run, confined')).toBeVisible();
  expect(await agent.bash('touch a')).toMatchObject({ exit_code: 0 });
});

test('every rule and profile is listed with its source, and can be revoked', async ({
  stoppedApp: app,
}) => {
  app.configure('# Mine\nrules:\n  ask: [git push *]\n  deny: [npm publish *]\n');
  execFileSync('git', ['init', '-q'], { cwd: app.workspace, env: app.env });
  await app.launch();
  const { page } = app;
  const agent = await app.agent({ session: await app.session({ name: 'payments' }) });
  const bypass = { sandbox_permissions: 'require_escalated', justification: 'It needs the host.' };
  for (const [command, input, scope] of [
    ['git add .', {}, 'workspace'],
    ['npm ls', asking({ network: true }), 'session'],
    ['uname -a', bypass, 'session'],
  ] as const) {
    const call = agent.bash(command, input);
    await app.call('approvals.approve', { id: (await app.nextCard()).id, scope });
    await call;
  }
  await app.call('rules.add', { action: 'allow', pattern: 'npm test *', workspace: app.workspace });
  await agent.bash('git add .');

  await page.getByRole('button', { name: 'Permissions', exact: true }).click();
  const profiles = page.getByRole('table', { name: 'Profiles' }).locator('tbody tr');
  await expect(profiles).toHaveText([
    /Bypass.*uname -a.*no sandbox.*Session payments/,
    /local git.*write the git data.*remembered from a card.*ago/,
    /npm ls \*.*use the network/,
  ]);
  await page.getByLabel('Command to try').fill('npm test | tail -5 && git push origin');
  await page.getByLabel('Command to try').press('Enter');
  await expect(page.getByText('It would raise a card')).toBeVisible();
  await expectAccessible(page);
  for (const theme of THEMES) {
    await useTheme(page, theme);
    await screenshot(page, `permissions-${theme}`);
  }
  await app.resize(900, 600);
  await expect(page.getByRole('button', { name: 'Revoke npm publish' })).toBeInViewport({
    ratio: 1,
  });
  await screenshot(page, 'permissions-narrow');

  await page.getByRole('button', { name: 'Revoke local git' }).dblclick();
  await expect(profiles).toHaveText([/uname/, /npm ls/]);
  await page.getByLabel('Filter rules').fill('publish');
  await expect(profiles).toHaveCount(0);
  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No rule matches')).toBeVisible();
  expect(readFileSync(join(app.places.config, 'config.yml'), 'utf8')).toBe(
    '# Mine\nrules:\n  ask: [git push *]\n  deny: []\n',
  );
});

test("a client's own rules are listed with their source, and its session says what is lost", async ({
  app,
}) => {
  const { page } = app;
  const origin = join(app.scratch.home, '.claude/settings.json');
  const rule = (action: string, pattern: string) => ({
    action,
    pattern,
    origin,
    syntax: 'glob',
    text: `Bash(${pattern})`,
  });
  const client = await AgentClient.attach(app.places, {
    workspace: app.workspace,
    client: {
      name: 'Claude Code',
      own_shell: 'off',
      wake: 'wait',
      not_carried: ['The Bash hooks in settings.json.'],
      confined: true,
    },
    guards: {
      client: 'Claude Code',
      shell: [rule('deny', 'rm -rf *'), rule('ask', 'git push *')],
      paths: [],
    },
  });
  await page.getByRole('button', { name: 'Permissions', exact: true }).click();
  const row = page.getByRole('row', { name: /git push/ });
  await expect(row).toContainText(/Ask.*Claude Code.*\.claude\/settings\.json/);
  await expect(row.getByRole('button')).toHaveCount(0);
  await expectAccessible(page);
  await screenshot(page, 'permissions-clients');

  await page.getByRole('button', { name: 'Sessions', exact: true }).click();
  await page.getByRole('button', { name: 'About this session' }).click();
  await expect(page.getByText('The Bash hooks in settings.json.')).toBeVisible();
  await expect(page.getByText('client confined')).toBeVisible();
  await screenshot(page, 'session-not-carried');
  client.channel.close();
});
