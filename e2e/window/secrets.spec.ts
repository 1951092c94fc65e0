import { execFileSync } from 'node:child_process';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';

const VALUE = 'made-up-Value-1';

test('the operator manages secrets, and sees what a push would send', async ({ app }) => {
  const { page } = app;
  const added = await app.cli(['secret', 'add', 'MAIL', '--host', 'mail.test'], { input: VALUE });
  expect(added.stdout).toBe('Added MAIL, for mail.test. It comes from a private file.\n');
  await page.getByRole('button', { name: 'Permissions', exact: true }).click();
  await page.getByRole('button', { name: 'Add secret' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByPlaceholder('STRIPE_KEY').fill('PAY');
  await dialog.getByPlaceholder('api.example.com').fill('pay.test');
  await dialog.locator('[type=password]').fill(VALUE);
  await dialog.getByRole('button', { name: 'Add secret' }).click();
  await expect(page.getByRole('row', { name: /PAY/ })).toContainText('pay.testa private file');
  expect(await page.content()).not.toContain(VALUE);

  const commit = 'git -c user.name=Me -c user.email=me@example.test commit -q --allow-empty -m x';
  const setUp = `git init -qb tax-4; ${commit}; ${commit}; git remote add origin git@git.test:billing-api.git`;
  execFileSync('sh', ['-ec', setUp], { cwd: app.workspace, env: app.scratch.env });
  const agent = await app.agent({ session: await app.session() });
  const push = agent.bash('git push -u origin tax-4');
  await expect(page.getByText('Push to origin?')).toBeVisible();
  await expect(page.getByText('2 commits, to a new branch, tax-4')).toBeVisible();
  await expectAccessible(page);
  await screenshot(page, 'secrets');
  await page.getByRole('button', { name: 'Deny', exact: true }).click();
  expect(await push).toMatchObject({ ending: 'denied' });

  await page.getByRole('button', { name: 'Remove PAY' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('row', { name: /PAY/ })).toBeHidden();
});
